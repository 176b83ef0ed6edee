load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "gadget",
    deps = [
        ":key_format",
        ":keygen",
        ":preimage",
        "//peikert/gadget/coset",
    ],
)

offcenter_library(
    name = "gadget_key",
    srcs = [
        "gadget_key.cc",
        "trapdoor_gram.cc",
    ],
    hdrs = [
        "gadget_key.h",
        "trapdoor_gram.h",
    ],
    deps = [
        "//peikert:slot_matrix",
        "//peikert/gadget/coset:gadget",
        "//peikert/gadget/ring",
        "//peikert/trapdoor",
        "//sampler/core:integer_vector",
    ],
)

offcenter_library(
    name = "key_format",
    srcs = [
        "key_format.cc",
    ],
    hdrs = [
        "key_format.h",
    ],
    deps = [
        ":gadget_key",
        "//formats",
        "//peikert/key_json",
    ],
)

offcenter_library(
    name = "keygen",
    srcs = ["keygen.cc"],
    hdrs = ["keygen.h"],
    deps = [
        ":gadget_key",
        "//sampler/ziggurat",
    ],
)

offcenter_library(
    name = "widths",
    srcs = ["widths.cc"],
    hdrs = ["widths.h"],
    visibility = ["//peikert/gadget:__subpackages__"],
    deps = [":gadget_key"],
)

offcenter_library(
    name = "preimage",
    srcs = ["preimage.cc"],
    hdrs = ["preimage.h"],
    deps = [
        "//peikert:pool",
        "//peikert/gadget/routes",
        "//sampler/core:parallel",
    ],
)
