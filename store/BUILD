load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "output_file",
    srcs = [
        "key_detection.cc",
        "output_access.cc",
        "output_file.cc",
        "output_place.cc",
    ],
    hdrs = [
        "key_detection.h",
        "output_access.h",
        "output_file.h",
        "output_place.h",
    ],
    deps = [
        "//peikert/ntru:key_format",
        "//sampler/core:error",
        "//sampler/core:rng",
        "//third_party:sodium",
    ],
)

offcenter_library(
    name = "container",
    srcs = ["container.cc"],
    hdrs = ["container.h"],
    deps = [
        "//sampler/core:error",
        "//sampler/core:rng",
        "//sampler/core:tables",
    ],
)

# The loops that matter are in the samplers, BLAKE2b and GMP, and -O1 builds in half the time.
offcenter_library(
    name = "store",
    srcs = [
        "compare.cc",
        "export.cc",
        "parameters.cc",
        "saved_file.cc",
        "store.cc",
    ],
    hdrs = [
        "compare.h",
        "export.h",
        "parameters.h",
        "saved_file.h",
        "store.h",
    ],
    copts = ["-O1"],
    visibility = ["//visibility:public"],
    deps = [
        ":container",
        ":output_file",
        "//catalogue",
        "//sampler/core:tables",
        "//sampler/hardened:ziggurat_core",
    ],
)
