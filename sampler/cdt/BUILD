load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//tests/sampler/cdt:__pkg__"])

offcenter_library(
    name = "cdt",
    srcs = ["cdt.cc"],
    visibility = ["//:project"],
    deps = [
        ":engine",
        ":interface",
        ":operands",
    ],
)

offcenter_library(
    name = "interface",
    hdrs = [
        "cdt.h",
        "options.h",
    ],
    deps = [
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//sampler/core:rng",
        "//sampler/gaussian:probability",
    ],
)

offcenter_library(
    name = "engine",
    srcs = [
        "engine.cc",
        "parameters.cc",
    ],
    hdrs = [
        "engine.h",
        "parameters.h",
    ],
    deps = [
        ":estimates",
        ":interface",
        ":search",
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//sampler/core:rng",
    ],
)

offcenter_library(
    name = "search",
    srcs = [
        "grid.cc",
        "search.cc",
    ],
    hdrs = [
        "grid.h",
        "search.h",
    ],
    deps = [
        ":estimates",
        ":lookup",
        ":operands",
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//sampler/core:tables",
        "//sampler/gaussian:cdf",
        "//sampler/gaussian:quantile",
    ],
)

offcenter_library(
    name = "lookup",
    srcs = [
        "lookup.cc",
        "lookup_kernel.cc",
        "sketch.cc",
    ],
    hdrs = [
        "lookup.h",
        "sketch.h",
        "sketch-inl.h",
    ],
    deps = [
        ":estimates",
        ":interface",
        ":operands",
        "//sampler/core:numbers",
        "//sampler/core:simd",
        "//sampler/core:tables",
        "//third_party:highway",
    ],
)

offcenter_library(
    name = "estimates",
    srcs = [
        "double_cdf.cc",
        "taylor_table.cc",
    ],
    hdrs = [
        "double_cdf.h",
        "estimate.h",
        "taylor_table.h",
    ],
    deps = [
        "//sampler/core:numbers",
        "//sampler/core:tables",
        "//sampler/gaussian:cdf",
    ],
)

offcenter_library(
    name = "operands",
    srcs = ["operands.cc"],
    hdrs = ["operands.h"],
    deps = [
        ":interface",
        "//sampler/core:numbers",
        "//sampler/core:rng",
        "//sampler/gaussian:probability",
    ],
)
