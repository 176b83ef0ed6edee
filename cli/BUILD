load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

package(default_visibility = ["//cli:__subpackages__"])

offcenter_binary(
    name = "offcenter",
    srcs = ["main.cc"],
    visibility = ["//visibility:public"],
    deps = [
        ":arguments",
        ":command",
        "//cli/commands",
        "//cli/output",
        "//sampler/core:error",
        "//sampler/core:memory",
        "//sampler/core:rng",
        "//sampler/core:simd",
    ],
)

offcenter_library(
    name = "arguments",
    srcs = ["arguments.cc"],
    hdrs = ["arguments.h"],
    deps = [
        "//cli/input:rows",
        "//sampler/core:error",
        "//sampler/core:numbers",
    ],
)

offcenter_library(
    name = "command",
    srcs = ["command.cc"],
    hdrs = ["command.h"],
    # Optimising CLI11 takes many seconds to save microseconds.
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    deps = [
        "//sampler/core:error",
        "//third_party:cli11",
    ],
)
