load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "samplers",
    testonly = True,
    srcs = ["samplers.cc"],
    hdrs = ["samplers.h"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    visibility = ["//tests/fuzz:__pkg__"],
    deps = ["//store"],
)

offcenter_test(
    name = "store_test",
    deps = [
        ":samplers",
        "//sampler/core",
        "//store",
    ],
)

filegroup(
    name = "fixtures",
    srcs = glob(["fixtures/*"]),
    visibility = ["//:project"],
)
