load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "klein_test",
    srcs = [
        "bases.h",
        "law_test.cc",
        "offsets_test.cc",
        "routes_test.cc",
    ],
    deps = [
        "//peikert",
        "//peikert/methods/klein",
        "//peikert/ntru:ntru_key",
        "//peikert/ntru:tower",
        "//peikert/plain",
        "//sampler/core:simd",
        "//sampler/dynamic",
        "//tests/support:allocations",
        "//tests/support:statistics",
    ],
)
