load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = [
    "//peikert:__subpackages__",
    "//tests/constant_time:__subpackages__",
    "//tests/peikert:__subpackages__",
    "//tests/sampler/hardened:__pkg__",
])

exports_files(
    ["ziggurat_core.h"],
    visibility = ["//tests/cli:__pkg__"],
)

offcenter_library(
    name = "ziggurat_core",
    hdrs = ["ziggurat_core.h"],
    visibility = ["//visibility:public"],
)

offcenter_library(
    name = "ziggurat_table",
    srcs = ["ziggurat_table.cc"],
    hdrs = ["ziggurat_table.h"],
    deps = [
        ":ziggurat_core",
        "//sampler/core:numbers",
        "//sampler/core:tables",
    ],
)

offcenter_library(
    name = "hardened_ziggurat",
    srcs = ["hardened_ziggurat.cc"],
    hdrs = ["hardened_ziggurat.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":ziggurat_core",
        ":ziggurat_table",
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//sampler/core:rng",
        "//sampler/secret:words",
    ],
)

offcenter_library(
    name = "isochronous_table",
    srcs = [
        "isochronous_table.cc",
        "tail_polynomial.cc",
    ],
    hdrs = [
        "isochronous_table.h",
        "tail_polynomial.h",
    ],
    deps = [
        "//sampler/core:numbers",
        "//sampler/core:tables",
        "//sampler/gaussian:cdf",
    ],
)

offcenter_library(
    name = "isochronous_inverter",
    srcs = [
        "isochronous_inverter.cc",
        "isochronous_kernel.cc",
        "lone_kernel.cc",
    ],
    hdrs = [
        "horner-inl.h",
        "isochronous_inverter.h",
        "isochronous_kernel.h",
    ],
    deps = [
        ":isochronous_table",
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//sampler/core:simd",
        "//sampler/gaussian:quantile",
        "//sampler/secret:lanes",
        "//sampler/secret:words",
        "//third_party:highway",
    ],
)

offcenter_library(
    name = "convolution",
    srcs = [
        "centered_kernel.cc",
        "centered_table.cc",
        "convolution.cc",
        "convolution_plan.cc",
    ],
    hdrs = [
        "centered_table.h",
        "convolution.h",
        "convolution_plan.h",
    ],
    deps = [
        ":isochronous_table",
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//sampler/core:rng",
        "//sampler/core:simd",
        "//sampler/gaussian:cdf",
        "//sampler/secret:lanes",
    ],
)

offcenter_library(
    name = "isochronous",
    srcs = ["isochronous.cc"],
    hdrs = ["isochronous.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":convolution",
        ":isochronous_inverter",
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//sampler/core:rng",
    ],
)
