load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "every_sampler_test",
    srcs = [
        "heap_test.cc",
        "overlap_test.cc",
        "rejection_test.cc",
        "rounding_mode_test.cc",
        "uniform_test.cc",
    ],
    deps = [
        "//sampler/cdt",
        "//sampler/core",
        "//sampler/dynamic",
        "//sampler/hardened",
        "//sampler/rejection",
        "//sampler/uniform",
        "//sampler/ziggurat",
        "//tests/peikert:fixtures",
        "//tests/support:allocations",
        "//tests/support:statistics",
        "//third_party:mpfr",
    ],
)
