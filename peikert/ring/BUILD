load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = [
    "//peikert:__subpackages__",
    "//tests/peikert:__subpackages__",
])

offcenter_library(
    name = "polynomial",
    srcs = ["polynomial.cc"],
    hdrs = [
        "flint_polynomial.h",
        "polynomial.h",
    ],
    visibility = ["//:project"],
    deps = ["//sampler/core:numbers"],
)

offcenter_library(
    name = "ball_transform",
    srcs = ["ball_transform.cc"],
    hdrs = ["ball_transform.h"],
    visibility = ["//:project"],
    deps = ["//sampler/core:numbers"],
)

offcenter_library(
    name = "grid_kernels",
    srcs = ["grid_kernels.cc"],
    hdrs = [
        "grid_butterflies-inl.h",
        "grid_elementwise-inl.h",
        "grid_kernels.h",
        "grid_number-inl.h",
    ],
    visibility = ["//visibility:private"],
    deps = ["//sampler/core:simd"],
)

offcenter_library(
    name = "grid_transform",
    srcs = [
        "grid_transform.cc",
        "grid_transform_saved.cc",
    ],
    hdrs = [
        "grid_transform.h",
        "secret_array.h",
    ],
    deps = [
        ":ball_transform",
        ":grid_kernels",
        "//sampler/core:rng",
        "//sampler/core:tables",
    ],
)
