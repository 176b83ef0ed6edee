load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//visibility:public"])

offcenter_library(
    name = "flint_matrix",
    hdrs = ["flint_matrix.h"],
    visibility = ["//:project"],
    deps = ["//sampler/core:numbers"],
)

offcenter_library(
    name = "plain",
    srcs = ["plain.cc"],
    hdrs = ["plain.h"],
    deps = [
        ":flint_matrix",
        "//peikert:basis",
        "//sampler/core:rounding_mode",
    ],
)
