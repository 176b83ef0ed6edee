load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "reference",
    testonly = True,
    hdrs = ["reference.h"],
    deps = [
        "//sampler/core:rng",
        "//sampler/gaussian:quantile",
    ],
)

offcenter_test(
    name = "dynamic_test",
    srcs = [
        "batch_test.cc",
        "dynamic_test.cc",
    ],
    data = [
        "//tests/vectors:quantile_narrow.tsv",
        "//tests/vectors:quantile_wide.tsv",
    ],
    deps = [
        ":reference",
        "//sampler/core:simd",
        "//sampler/dynamic",
        "//sampler/gaussian:cdf",
        "//sampler/gaussian:quantile",
        "//tests/support:statistics",
    ],
)

offcenter_test(
    name = "steps_test",
    deps = [
        "//sampler/core:rng",
        "//sampler/core:simd",
        "//sampler/dynamic:fine_step",
        "//sampler/dynamic:narrow_step",
        "//sampler/dynamic:query",
        "//sampler/dynamic:series_step",
        "//sampler/dynamic:sum_step",
        "//sampler/dynamic:wide_step",
        "//sampler/gaussian:cdf",
    ],
)

offcenter_test(
    name = "series_proof_test",
    deps = [
        "//sampler/core:numbers",
        "//sampler/dynamic:series",
    ],
)
