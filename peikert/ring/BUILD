load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "polynomial",
    srcs = ["polynomial.cc"],
    hdrs = [
        "flint_polynomial.h",
        "polynomial.h",
    ],
    deps = ["//sampler/core:numbers"],
)

offcenter_library(
    name = "ball_transform",
    srcs = ["ball_transform.cc"],
    hdrs = ["ball_transform.h"],
    deps = ["//sampler/core:numbers"],
)

offcenter_library(
    name = "words",
    srcs = ["words.cc"],
    hdrs = ["words.h"],
    deps = ["//sampler/core:integer_vector"],
)

offcenter_library(
    name = "secret_array",
    hdrs = [
        "secret_array.h",
        "wiped_numbers.h",
    ],
    deps = [
        "//sampler/core:numbers",
        "//sampler/core:rng",
    ],
)

offcenter_library(
    name = "kernels",
    srcs = [
        "doubles/kernels.cc",
        "layout.cc",
        "limbs/kernels.cc",
    ],
    hdrs = [
        "doubles/kernels.h",
        "layout.h",
        "limbs/kernels.h",
        "precision.h",
    ] + glob(["**/*-inl.h"]),
    visibility = ["//visibility:private"],
    deps = [
        ":secret_array",
        ":words",
        "//sampler/core:simd",
    ],
)

offcenter_library(
    name = "transform",
    srcs = [
        "doubles/paired_bounds.cc",
        "doubles/plain_bounds.cc",
        "doubles/saved.cc",
        "doubles/transform.cc",
        "forecast.cc",
        "limbs/bounds.cc",
        "limbs/constants.cc",
        "limbs/transform.cc",
        "transforms.cc",
    ],
    hdrs = [
        "doubles/bounds.h",
        "doubles/transform.h",
        "forecast.h",
        "limbs/bounds.h",
        "limbs/constants.h",
        "limbs/transform.h",
        "transform.h",
        "transforms.h",
    ],
    deps = [
        ":ball_transform",
        ":kernels",
        "//sampler/core:fork",
        "//sampler/core:tables",
    ],
)
