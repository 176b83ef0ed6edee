// The command's readers of numbers, polynomials, matrices and messages.
#pragma once

#include <string>

namespace offcenter::test {

// Each reader must refuse the file with one line, or return what it promises.
void ReadInEveryWay(const std::string& content);
void ReadMessages(const std::string& content);

}  // namespace offcenter::test
