load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "covariance",
    srcs = ["covariance.cc"],
    hdrs = [
        "covariance.h",
        "covariance_slots.h",
    ],
    deps = [
        ":eigenvalue",
        "//peikert:basis",
        "//sampler/core:rounding_mode",
    ],
)

offcenter_library(
    name = "eigenvalue",
    srcs = ["eigenvalue.cc"],
    hdrs = ["eigenvalue.h"],
    deps = ["//peikert:slot_matrix"],
)
