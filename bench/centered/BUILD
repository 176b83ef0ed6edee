load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

offcenter_library(
    name = "baselines",
    srcs = [
        "rounded.cc",
        "tableless.cc",
        "tabulated.cc",
    ],
    hdrs = [
        "bits.h",
        "rounded.h",
        "tableless.h",
        "tabulated.h",
    ],
    visibility = ["//tests/bench/centered:__pkg__"],
    deps = [
        "//sampler/core",
        "//third_party:mpfr",
    ],
)

offcenter_binary(
    name = "centered",
    srcs = ["centered.cc"],
    deps = [
        ":baselines",
        "//bench:harness",
        "//catalogue",
        "//sampler/ziggurat",
    ],
)
