load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "check",
    deps = [
        ":integer_check",
        ":lattice_check",
    ],
)

offcenter_library(
    name = "bounds",
    srcs = ["bounds.cc"],
    hdrs = ["bounds.h"],
)

offcenter_library(
    name = "report",
    srcs = [
        "chart.cc",
        "report.cc",
    ],
    hdrs = [
        "findings.h",
        "report.h",
    ],
    deps = ["//sampler/core:error"],
)

offcenter_library(
    name = "fourier",
    srcs = ["fourier.cc"],
    hdrs = ["fourier.h"],
)

# What both checks use.
offcenter_library(
    name = "common",
    srcs = [
        "drift.cc",
        "low_bits.cc",
        "repeats.cc",
        "scale.cc",
    ],
    hdrs = [
        "drift.h",
        "low_bits.h",
        "repeats.h",
        "scale.h",
    ],
    deps = [
        ":bounds",
        ":report",
        "//sampler/core:numbers",
    ],
)

offcenter_library(
    name = "integer_check",
    srcs = [
        "cells.cc",
        "histogram.cc",
        "integer_check.cc",
        "integer_drift.cc",
        "neighbours.cc",
    ],
    hdrs = [
        "cells.h",
        "histogram.h",
        "integer_check.h",
        "integer_drift.h",
        "neighbours.h",
    ],
    deps = [
        ":bounds",
        ":common",
        ":report",
        "//sampler/core:error",
        "//sampler/gaussian:law",
    ],
)

offcenter_library(
    name = "lattice_check",
    srcs = [
        "dense.cc",
        "geometry.cc",
        "lattice_check.cc",
        "leakage.cc",
        "membership.cc",
        "nearest_plane.cc",
    ],
    hdrs = [
        "dense.h",
        "geometry.h",
        "lattice_check.h",
        "leakage.h",
        "membership.h",
        "nearest_plane.h",
    ],
    deps = [
        ":bounds",
        ":common",
        ":fourier",
        ":report",
        "//peikert",
        "//peikert/plain:flint_matrix",
        "//sampler/core:error",
        "//sampler/core:numbers",
    ],
)
