load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

offcenter_library(
    name = "rejection",
    srcs = ["rejection.cc"],
    hdrs = ["rejection.h"],
    visibility = [
        "//bench:__subpackages__",
        "//tests/bench:__subpackages__",
    ],
    deps = [
        "//sampler/core",
        "//third_party:mpfr",
    ],
)

offcenter_binary(
    name = "centers",
    srcs = ["centers.cc"],
    deps = [
        ":rejection",
        "//bench:harness",
        "//sampler/cdt",
        "//sampler/dynamic",
        "//sampler/hardened",
    ],
)
