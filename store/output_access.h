// Who may read a file once a draft has taken its place. Internal.
#pragma once

#include <string>

namespace offcenter::internal {

// "." for a bare name.
std::string FolderOf(const std::string& path);

// Gives the open `draft` the owner, group and permissions of the file `target`, as far as this user may. It
// never lets in a group that was shut out. Returns false if there is no such file.
bool InheritAccess(int draft, const std::string& target, bool secret);

}  // namespace offcenter::internal
