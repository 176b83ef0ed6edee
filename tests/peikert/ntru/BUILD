load("//third_party:rules.bzl", "COLD", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "slots",
    testonly = True,
    srcs = ["slots.cc"],
    hdrs = ["slots.h"],
    deps = ["//ring"],
)

offcenter_library(
    name = "prototype_keys",
    testonly = True,
    srcs = ["prototype_keys.cc"],
    hdrs = ["prototype_keys.h"],
    copts = COLD,
    visibility = ["//tests/catalogue:__pkg__"],
    deps = [
        ":slots",
        "//peikert/ntru",
        "//ring",
        "//sampler/core",
        "//sampler/dynamic",
    ],
)

offcenter_test(
    name = "key_test",
    deps = [
        ":slots",
        "//peikert/ntru",
        "//tests/support:allocations",
    ],
)

offcenter_test(
    name = "preimage_test",
    deps = [
        ":slots",
        "//peikert/ntru",
        "//sampler/core",
        "//tests/support:statistics",
    ],
)
