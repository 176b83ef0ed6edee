load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "formats",
    srcs = ["text.cc"],
    hdrs = ["text.h"],
    visibility = ["//visibility:public"],
    deps = ["//sampler/core:error"],
)
