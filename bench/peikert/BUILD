load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

offcenter_library(
    name = "plain_peikert",
    srcs = ["plain_peikert.cc"],
    hdrs = ["plain_peikert.h"],
    visibility = ["//tests/peikert:__subpackages__"],
    deps = [
        "//bench/centers:rejection",
        "//ring",
        "//ring/fourier",
    ],
)

offcenter_binary(
    name = "peikert",
    srcs = ["peikert.cc"],
    deps = [
        ":plain_peikert",
        "//bench:harness",
        "//peikert",
    ],
)
