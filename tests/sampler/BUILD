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
        "//sampler/core:rounding_mode",
        "//sampler/dynamic",
        "//sampler/hardened:hardened_ziggurat",
        "//sampler/hardened:isochronous",
        "//sampler/ziggurat",
        "//tests/support:allocations",
    ],
)
