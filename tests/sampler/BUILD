load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "every_sampler_test",
    srcs = [
        "heap_test.cc",
        "overlap_test.cc",
        "rounding_mode_test.cc",
    ],
    deps = [
        "//sampler/cdt",
        "//sampler/core",
        "//sampler/dynamic",
        "//sampler/hardened",
        "//sampler/ziggurat",
        "//tests/support:allocations",
    ],
)
