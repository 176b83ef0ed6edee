load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "output",
    srcs = [
        "console.cc",
        "destination.cc",
        "draft_log.cc",
        "encoder.cc",
        "finished_mark.cc",
        "results.cc",
        "stop_signals.cc",
    ],
    hdrs = [
        "console.h",
        "destination.h",
        "draft_log.h",
        "encoder.h",
        "finished_mark.h",
        "results.h",
        "stop_signals.h",
    ],
    linkopts = ["-pthread"],
    visibility = ["//cli:__subpackages__"],
    deps = [
        "//sampler/core:error",
        "//sampler/core:integer_vector",
        "//sampler/core:numbers",
        "//sampler/core:rng",
        "//store:output_file",
        "//third_party:sodium",
    ],
)
