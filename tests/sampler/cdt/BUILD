load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "quantile_test",
    deps = [
        "//sampler/cdt",
        "//sampler/core",
        "//sampler/quantile",
        "//tests/sampler/quantile:known_quantiles",
    ],
)

offcenter_test(
    name = "sample_test",
    deps = [
        "//sampler/cdt",
        "//sampler/core",
        "//sampler/quantile",
        "//tests/support:statistics",
    ],
)

offcenter_test(
    name = "tables_test",
    deps = [
        "//sampler/cdt",
        "//sampler/core",
        "//sampler/quantile",
    ],
)
