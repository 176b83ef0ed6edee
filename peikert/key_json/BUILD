load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "key_json",
    srcs = ["fields.cc"],
    hdrs = ["fields.h"],
    visibility = ["//:project"],
    deps = [
        "//formats",
        "//peikert/trapdoor",
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//third_party:json",
    ],
)
