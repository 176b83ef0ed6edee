load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "reference",
    testonly = True,
    hdrs = ["reference.h"],
    deps = [
        "//sampler/core",
        "//sampler/quantile",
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
        "//sampler/core",
        "//sampler/dynamic",
        "//sampler/quantile",
        "//tests/support:statistics",
    ],
)
