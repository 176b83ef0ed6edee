load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library", "offcenter_test")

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

# It needs clang; docs/testing.md has the command.
offcenter_binary(
    name = "key_fuzzer",
    testonly = True,
    srcs = ["key_fuzzer.cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = ["//peikert/ntru:key_format"],
)
