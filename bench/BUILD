load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "harness",
    srcs = [
        "harness.cc",
        "row.cc",
        "suite.cc",
        "timer.cc",
    ],
    hdrs = [
        "harness.h",
        "row.h",
        "timer.h",
    ],
    # None of this is timed.
    copts = ["-O1"],
    visibility = [
        "//bench:__subpackages__",
        "//tests/bench:__subpackages__",
    ],
    deps = [
        "//cli/bench",
        "//sampler/core",
        "//third_party:benchmark",
    ],
)
