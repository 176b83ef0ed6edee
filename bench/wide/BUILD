load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

offcenter_library(
    name = "lattices",
    srcs = ["lattices.cc"],
    hdrs = ["lattices.h"],
    copts = ["-O1"],
    deps = [
        "//bench:harness",
        "//peikert",
    ],
)

offcenter_library(
    name = "integers",
    srcs = ["integers.cc"],
    hdrs = ["integers.h"],
    deps = [
        "//bench:harness",
        "//sampler/dynamic",
        "//sampler/hardened",
        "//sampler/ziggurat",
    ],
)

offcenter_binary(
    name = "wide",
    srcs = ["wide.cc"],
    deps = [
        ":integers",
        ":lattices",
    ],
)
