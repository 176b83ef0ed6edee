load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//visibility:private"])

offcenter_library(
    name = "rows",
    srcs = [
        "calls.cc",
        "expression.cc",
        "input_file.cc",
        "labels.cc",
        "messages.cc",
        "modulus.cc",
        "npy_rows.cc",
        "number.cc",
        "preamble.cc",
        "printouts.cc",
        "text_rows.cc",
        "text_stream.cc",
    ],
    hdrs = [
        "calls.h",
        "expression.h",
        "input_file.h",
        "labels.h",
        "limits.h",
        "messages.h",
        "modulus.h",
        "npy_rows.h",
        "number.h",
        "preamble.h",
        "printouts.h",
        "row.h",
        "text_rows.h",
        "text_stream.h",
    ],
    visibility = [
        "//cli:__subpackages__",
        "//tests/fuzz:__pkg__",
    ],
    deps = [
        "//formats",
        "//sampler/core:error",
        "//sampler/core:numbers",
    ],
)

offcenter_library(
    name = "input",
    srcs = [
        "document.cc",
        "matrix.cc",
        "streamed.cc",
        "values.cc",
        "vectors.cc",
        "whole.cc",
    ],
    hdrs = [
        "document.h",
        "streamed.h",
        "vectors.h",
        "whole.h",
    ],
    visibility = [
        "//cli:__subpackages__",
        "//tests/fuzz:__pkg__",
    ],
    deps = [
        ":rows",
        "//peikert:center",
        "//sampler/core:error",
        "//sampler/core:integer_vector",
        "//sampler/core:numbers",
    ],
)
