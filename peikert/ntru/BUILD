load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//visibility:public"])

offcenter_library(
    name = "tower",
    srcs = ["tower.cc"],
    hdrs = ["tower.h"],
    visibility = ["//tests/peikert:__subpackages__"],
    deps = [
        "//peikert/ring:polynomial",
        "//sampler/core:numbers",
    ],
)

offcenter_library(
    name = "ntru_key",
    srcs = ["ntru_key.cc"],
    hdrs = ["ntru_key.h"],
    deps = [
        ":tower",
        "//peikert:basis",
        "//peikert:pool",
        "//peikert/ring:polynomial",
        "//peikert/trapdoor",
        "//sampler/core:error",
        "//sampler/core:numbers",
    ],
)

offcenter_library(
    name = "key_format",
    srcs = [
        "key_falcon.cc",
        "key_format.cc",
        "key_json.cc",
    ],
    hdrs = [
        "key_falcon.h",
        "key_format.h",
    ],
    deps = [
        ":ntru_key",
        ":tower",
        "//formats",
        "//peikert/key_json",
        "//peikert/ntru/wrapping",
        "//sampler/core:error",
    ],
)

offcenter_library(
    name = "keygen",
    srcs = ["keygen.cc"],
    hdrs = ["keygen.h"],
    deps = [
        ":ntru_key",
        ":tower",
        "//peikert/ring:ball_transform",
        "//peikert/ring:secret_array",
        "//sampler/core:numbers",
        "//sampler/core:rng",
    ],
)

offcenter_library(
    name = "preimage",
    srcs = ["preimage.cc"],
    hdrs = ["preimage.h"],
    deps = [
        ":ntru_key",
        "//peikert",
        "//sampler/core:error",
        "//sampler/core:parallel",
    ],
)
