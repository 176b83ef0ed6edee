load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "formats",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = ["//sampler/core:error"],
)
