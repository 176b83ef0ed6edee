load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

offcenter_library(
    name = "lattices",
    srcs = ["lattices.cc"],
    hdrs = ["lattices.h"],
    copts = ["-O1"],
    deps = [
        "//bench:harness",
        "//peikert",
        "//peikert:convert",
        "//peikert:table1",
    ],
)

offcenter_library(
    name = "integers",
    srcs = ["integers.cc"],
    hdrs = ["integers.h"],
    deps = [
        "//bench:harness",
        "//sampler/dynamic",
        "//sampler/hardened:isochronous",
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
