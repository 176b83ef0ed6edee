load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//tests:__subpackages__"])

offcenter_library(
    name = "statistics",
    testonly = True,
    srcs = ["statistics.cc"],
    hdrs = ["statistics.h"],
    deps = ["//sampler/core"],
)

offcenter_library(
    name = "allocations",
    testonly = True,
    srcs = ["allocations.cc"],
    hdrs = ["allocations.h"],
    deps = ["//sampler/core"],
)
