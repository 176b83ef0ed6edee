load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

offcenter_library(
    name = "plain_peikert",
    srcs = ["plain_peikert.cc"],
    hdrs = ["plain_peikert.h"],
    visibility = ["//tests/peikert:__subpackages__"],
    deps = [
        "//bench/centers:rejection",
        "//peikert/ring:ball_transform",
        "//peikert/ring:polynomial",
    ],
)

offcenter_binary(
    name = "peikert",
    srcs = ["peikert.cc"],
    deps = [
        ":plain_peikert",
        "//bench:harness",
        "//peikert",
        "//peikert:table1",
    ],
)
