load("//third_party:rules.bzl", "COLD", "offcenter_binary", "offcenter_library")

offcenter_library(
    name = "problem",
    srcs = ["problem.cc"],
    hdrs = ["problem.h"],
    copts = COLD,
    deps = [
        "//bench:harness",
        "//catalogue",
    ],
)

offcenter_binary(
    name = "sweep",
    srcs = ["sweep.cc"],
    copts = COLD,
    deps = [
        ":problem",
        "//cli/bench",
    ],
)
