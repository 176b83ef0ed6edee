load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "quantile_test",
    deps = [
        "//sampler/cdt",
        "//sampler/core:simd",
        "//sampler/gaussian:cdf",
        "//sampler/gaussian:quantile",
        "//tests/sampler/gaussian:known_quantiles",
    ],
)

offcenter_test(
    name = "sample_test",
    deps = [
        "//sampler/cdt",
        "//sampler/core:error",
        "//sampler/core:simd",
        "//sampler/gaussian:quantile",
        "//tests/support:statistics",
    ],
)

offcenter_test(
    name = "tables_test",
    deps = [
        "//sampler/cdt:estimates",
        "//sampler/cdt:lookup",
        "//sampler/cdt:search",
        "//sampler/core:simd",
        "//sampler/gaussian:cdf",
    ],
)
