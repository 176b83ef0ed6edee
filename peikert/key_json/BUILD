load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "key_json",
    srcs = ["reader.cc"],
    hdrs = ["reader.h"],
    visibility = ["//peikert:__subpackages__"],
    deps = [
        "//formats",
        "//peikert/trapdoor",
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//third_party:json",
    ],
)
