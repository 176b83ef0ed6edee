load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "slots",
    testonly = True,
    srcs = ["slots.cc"],
    hdrs = ["slots.h"],
    deps = ["//ring"],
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
