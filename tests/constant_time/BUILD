load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

# These need valgrind's header, so only ./run in this folder builds them.
offcenter_library(
    name = "declassify",
    srcs = ["declassify.cc"],
    tags = ["manual"],
    visibility = ["//tests/constant_time:__subpackages__"],
    deps = ["//sampler/secret"],
    alwayslink = True,
)

offcenter_library(
    name = "falcon_key",
    hdrs = ["falcon_key.h"],
    tags = ["manual"],
    visibility = ["//tests/constant_time:__subpackages__"],
    deps = [
        "//formats",
        "//peikert/ntru",
    ],
)

offcenter_binary(
    name = "probe",
    srcs = ["probe.cc"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    tags = ["manual"],
    deps = [
        ":declassify",
        "//sampler/core",
        "//sampler/hardened",
        "//sampler/ziggurat",
    ],
)
