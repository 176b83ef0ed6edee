load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "slots",
    testonly = True,
    srcs = ["slots.cc"],
    hdrs = ["slots.h"],
    deps = ["//peikert/ring:polynomial"],
)

offcenter_test(
    name = "key_test",
    deps = [
        ":slots",
        "//peikert/ntru:key_format",
        "//peikert/ntru:keygen",
        "//peikert/ntru:tower",
        "//tests/support:allocations",
    ],
)

offcenter_test(
    name = "preimage_test",
    deps = [
        ":slots",
        "//peikert/ntru:keygen",
        "//peikert/ntru:preimage",
        "//peikert/ntru:tower",
        "//sampler/core:simd",
        "//tests/support:statistics",
    ],
)
