load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "basis",
    srcs = ["basis.cc"],
    hdrs = ["basis.h"],
    deps = [
        "//peikert/ring:polynomial",
        "//peikert/ring:secret_array",
        "//sampler/core:rng",
    ],
)

offcenter_library(
    name = "short_integers",
    srcs = ["short_integers.cc"],
    hdrs = ["short_integers.h"],
    visibility = ["//peikert:__subpackages__"],
    deps = ["//sampler/core:simd"],
)

offcenter_library(
    name = "center",
    srcs = ["center.cc"],
    hdrs = ["center.h"],
    deps = [
        ":short_integers",
        "//peikert/ring:secret_array",
        "//peikert/ring:words",
        "//sampler/core:fork",
        "//sampler/core:integer_vector",
        "//sampler/core:rng",
        "//sampler/core:rounding_mode",
    ],
)

offcenter_library(
    name = "options",
    hdrs = [
        "lattice_algorithm.h",
        "lattice_options.h",
    ],
    deps = ["//sampler/cdt"],
)

offcenter_library(
    name = "slot_matrix",
    srcs = ["slot_matrix.cc"],
    hdrs = ["slot_matrix.h"],
    deps = [
        ":basis",
        "//peikert/ring:ball_transform",
    ],
)

offcenter_library(
    name = "smoothing",
    srcs = ["smoothing.cc"],
    hdrs = ["smoothing.h"],
    deps = [
        ":options",
        "//peikert/lattice",
    ],
)

offcenter_library(
    name = "pool",
    hdrs = ["pool.h"],
    deps = ["//sampler/core:fork"],
)

offcenter_library(
    name = "peikert",
    srcs = ["lattice_sampler.cc"],
    hdrs = ["lattice_sampler.h"],
    deps = [
        "//peikert/methods",
        "//peikert/methods:perturb_and_round",
        "//peikert/methods/constant_time",
        "//sampler/core:parallel",
        "//sampler/core:rounding_mode",
    ],
)

offcenter_library(
    name = "table1",
    srcs = ["table1.cc"],
    hdrs = ["table1.h"],
    deps = [
        ":basis",
        "//sampler/ziggurat",
    ],
)

offcenter_library(
    name = "convert",
    srcs = ["convert.cc"],
    hdrs = ["convert.h"],
    deps = [
        ":basis",
        "//sampler/core:integer_vector",
        "//third_party:flint",
    ],
)
