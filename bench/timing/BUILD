load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

offcenter_library(
    name = "leakage",
    srcs = ["leakage.cc"],
    hdrs = ["leakage.h"],
    visibility = ["//bench:__subpackages__"],
    deps = ["//sampler/core"],
)

offcenter_binary(
    name = "timing",
    srcs = ["timing.cc"],
    deps = [
        ":leakage",
        "//bench:harness",
        "//bench/constant_time:leaks",
        "//sampler/hardened",
        "//sampler/ziggurat",
    ],
)
