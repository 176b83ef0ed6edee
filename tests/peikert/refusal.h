// Checks the kind and the cause of an error.
#pragma once

#include <gtest/gtest.h>

#include <string>

namespace offcenter::testing {

template <typename Kind, typename Call>
void ExpectRefusal(Call call, const std::string& cause) {
  try {
    call();
    ADD_FAILURE() << "no refusal that says: " << cause;
  } catch (const Kind& error) {
    EXPECT_NE(std::string(error.what()).find(cause), std::string::npos) << error.what();
  }
}

}  // namespace offcenter::testing
