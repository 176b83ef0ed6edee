// Runs a part of a test in a forked child.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

namespace offcenter::testing {

// Whether the child ends with run() true: not with an exception, a signal or a hang.
template <typename Run>
bool HoldsInChild(Run run, pid_t (*split)() = fork) {
  const pid_t child = split();
  if (child == 0) {
    alarm(60);
    _exit([&]() noexcept { return run(); }() ? 0 : 1);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

template <typename Exception, typename Call>
bool Throws(Call call) {
  try {
    call();
  } catch (const Exception&) {
    return true;
  }
  return false;
}

}  // namespace offcenter::testing
