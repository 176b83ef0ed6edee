load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

offcenter_library(
    name = "rounded",
    srcs = ["rounded.cc"],
    hdrs = ["rounded.h"],
    visibility = ["//tests/bench/centered:__pkg__"],
    deps = ["//baselines"],
)

offcenter_binary(
    name = "centered",
    srcs = ["centered.cc"],
    deps = [
        ":rounded",
        "//baselines",
        "//bench:harness",
        "//catalogue",
        "//sampler/ziggurat",
    ],
)
