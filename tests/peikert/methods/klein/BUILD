load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "klein_test",
    srcs = [
        "bases.h",
        "law_test.cc",
        "routes_test.cc",
        "set_up_test.cc",
    ],
    deps = [
        "//peikert",
        "//peikert/methods/klein",
        "//peikert/ntru",
        "//peikert/plain",
        "//sampler/core",
        "//sampler/dynamic",
        "//tests/support:allocations",
        "//tests/support:statistics",
    ],
)
