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
    deps = ["//sampler/hardened"],
)

offcenter_test(
    name = "ahead_test",
    deps = [
        "//sampler/core",
        "//sampler/hardened",
    ],
)

offcenter_test(
    name = "hardened_ziggurat_test",
    deps = [
        ":firmware",
        "//sampler/hardened",
        "//tests/support:statistics",
    ],
)

offcenter_test(
    name = "isochronous_test",
    deps = [
        "//sampler/core",
        "//sampler/hardened",
        "//tests/support:statistics",
        "//third_party:mpfr",
    ],
)
