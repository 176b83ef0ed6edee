load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

offcenter_library(
    name = "leaks",
    srcs = ["leaks.cc"],
    hdrs = ["leaks.h"],
    visibility = ["//bench/timing:__pkg__"],
    deps = [
        "//bench:harness",
        "//bench/timing:leakage",
        "//peikert/ntru",
    ],
)

offcenter_binary(
    name = "constant_time",
    srcs = ["constant_time.cc"],
    deps = [
        "//bench:harness",
        "//peikert",
        "//peikert/ntru",
    ],
)
