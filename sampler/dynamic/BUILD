load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = [
    "//peikert:__subpackages__",
    "//tests/peikert:__subpackages__",
    "//tests/sampler/dynamic:__pkg__",
])

offcenter_library(
    name = "dynamic",
    srcs = [
        "batch.cc",
        "dynamic.cc",
    ],
    hdrs = [
        "arguments.h",
        "batch.h",
        "dynamic.h",
    ],
    visibility = ["//visibility:public"],
    deps = [
        ":digits",
        ":fine_step",
        ":narrow_step",
        ":query",
        ":series_step",
        ":sum_step",
        ":wide_step",
        "//sampler/core:error",
        "//sampler/core:integer_vector",
        "//sampler/core:numbers",
        "//sampler/core:rng",
        "//sampler/core:rounding_mode",
        "//sampler/gaussian:probability",
    ],
)

offcenter_library(
    name = "query",
    srcs = ["query.cc"],
    hdrs = [
        "counters.h",
        "query.h",
    ],
    deps = [
        ":digits",
        ":double_pair",
        ":exact_step",
        ":fine_step",
        ":series_step",
        ":sum_step",
        ":wide_step",
        "//sampler/core:error",
        "//sampler/core:integer_vector",
        "//sampler/core:numbers",
        "//sampler/core:rounding_mode",
    ],
)

offcenter_library(
    name = "digits",
    srcs = ["digits.cc"],
    hdrs = ["digits.h"],
    deps = [
        "//sampler/core:rng",
        "//sampler/gaussian:probability",
    ],
)

offcenter_library(
    name = "series_step",
    srcs = ["series_step.cc"],
    hdrs = ["series_step.h"],
    deps = [
        ":lanes",
        ":series",
        "//sampler/core:fork",
        "//sampler/core:simd",
    ],
)

offcenter_library(
    name = "sum_step",
    srcs = ["sum_step.cc"],
    hdrs = ["sum_step.h"],
)

offcenter_library(
    name = "fine_step",
    srcs = ["fine_step.cc"],
    hdrs = ["fine_step.h"],
    deps = [
        ":double_pair",
        ":lanes",
        ":series",
        "//sampler/core:simd",
    ],
)

offcenter_library(
    name = "narrow_step",
    srcs = ["narrow_step.cc"],
    hdrs = ["narrow_step.h"],
    deps = [
        ":lanes",
        ":series_step",
        ":sum_step",
        "//sampler/core:simd",
    ],
)

offcenter_library(
    name = "wide_step",
    srcs = [
        "mantissa.cc",
        "wide_step.cc",
        "wide_table.cc",
    ],
    hdrs = [
        "mantissa.h",
        "wide_step.h",
        "wide_table.h",
    ],
    deps = [
        ":digits",
        ":series",
        "//sampler/core:fork",
        "//sampler/core:integer_vector",
        "//sampler/core:numbers",
    ],
)

offcenter_library(
    name = "lanes",
    hdrs = glob(["*-inl.h"]),
    deps = [
        ":series",
        "//sampler/core:simd",
        "//third_party:highway",
    ],
)

offcenter_library(
    name = "exact_step",
    srcs = ["exact_step.cc"],
    hdrs = ["exact_step.h"],
    deps = [
        ":double_pair",
        "//sampler/core:numbers",
        "//sampler/gaussian:probability",
        "//sampler/gaussian:quantile",
    ],
)

offcenter_library(
    name = "series",
    srcs = ["normal_table.cc"],
    hdrs = [
        "normal_table.h",
        "series_bound.h",
    ],
    deps = [
        ":exact_step",
        "//sampler/core:fork",
        "//sampler/core:numbers",
    ],
)

offcenter_library(
    name = "double_pair",
    hdrs = ["double_pair.h"],
)
