load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "leaf",
    srcs = ["leaf.cc"],
    hdrs = [
        "digits.h",
        "leaf.h",
    ],
    deps = [
        "//sampler/core:rng",
        "//sampler/dynamic:exact_step",
        "//sampler/dynamic:fine_step",
        "//sampler/dynamic:sum_step",
        "//sampler/gaussian:cdf",
    ],
)

offcenter_library(
    name = "ball_route",
    srcs = [
        "ball_factors.cc",
        "ball_route.cc",
        "widths.cc",
    ],
    hdrs = [
        "ball_factors.h",
        "ball_route.h",
        "widths.h",
    ],
    deps = [
        ":leaf",
        "//peikert/methods:method",
        "//peikert/ring:ball_transform",
    ],
)

offcenter_library(
    name = "klein",
    srcs = ["klein.cc"],
    hdrs = ["klein.h"],
    deps = [":ball_route"],
)
