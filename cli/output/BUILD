load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "output",
    srcs = [
        "console.cc",
        "encoder.cc",
        "finished_mark.cc",
        "output_file.cc",
        "results.cc",
    ],
    hdrs = [
        "console.h",
        "encoder.h",
        "finished_mark.h",
        "output_file.h",
        "results.h",
    ],
    linkopts = ["-pthread"],
    visibility = ["//cli:__subpackages__"],
    deps = [
        "//sampler/core:error",
        "//sampler/core:integer_vector",
        "//sampler/core:numbers",
        "//store:output_file",
    ],
)
