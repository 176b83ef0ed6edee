load("//third_party:rules.bzl", "offcenter_test")

# C, which offcenter_library does not build.
# buildifier: disable=native-cc-library
cc_library(
    name = "firmware",
    testonly = True,
    srcs = ["firmware.c"],
    copts = [
        "-std=c99",
        "-ffreestanding",
        "-Os",
        "-Wall",
        "-Wextra",
        "-Wpedantic",
    ],
    linkstatic = True,
    local_defines = ["OFFCENTER_HZ_NO_INT128"],
    deps = ["//sampler/hardened:ziggurat_core"],
)

offcenter_test(
    name = "hardened_ziggurat_test",
    deps = [
        ":firmware",
        "//sampler/hardened:hardened_ziggurat",
        "//sampler/hardened:ziggurat_table",
        "//tests/support:statistics",
    ],
)

offcenter_test(
    name = "isochronous_test",
    deps = [
        "//sampler/core:simd",
        "//sampler/hardened:convolution",
        "//sampler/hardened:isochronous",
        "//sampler/hardened:isochronous_inverter",
        "//tests/support:statistics",
        "//third_party:mpfr",
    ],
)
