load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "ziggurat",
    srcs = ["ziggurat.cc"],
    hdrs = ["ziggurat.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":parts",
        "//sampler/core:error",
        "//sampler/core:integer_vector",
        "//sampler/core:numbers",
        "//sampler/core:rng",
        "//sampler/core:tables",
    ],
)

offcenter_library(
    name = "parts",
    srcs = [
        "core_kernel.cc",
        "curve.cc",
        "height_check.cc",
        "layout.cc",
        "partition.cc",
    ],
    hdrs = [
        "core_kernel.h",
        "curve.h",
        "height_check.h",
        "layout.h",
        "partition.h",
    ],
    visibility = ["//tests/sampler/ziggurat:__pkg__"],
    deps = [
        "//sampler/core:integer_vector",
        "//sampler/core:numbers",
        "//sampler/core:rng",
        "//sampler/core:simd",
    ],
)
