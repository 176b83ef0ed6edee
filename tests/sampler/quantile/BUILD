load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "known_quantiles",
    testonly = True,
    hdrs = ["known_quantiles.h"],
    data = [
        "//tests/vectors:quantile_narrow.tsv",
        "//tests/vectors:quantile_wide.tsv",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//sampler/core",
        "//sampler/quantile",
    ],
)

offcenter_test(
    name = "gaussian_test",
    srcs = [
        "gaussian_test.cc",
        "law_test.cc",
    ],
    deps = [
        ":known_quantiles",
        "//sampler/core",
        "//sampler/quantile",
    ],
)

offcenter_test(
    name = "steps_test",
    srcs = [
        "ladder_test.cc",
        "steps_test.cc",
    ],
    deps = [
        "//sampler/core",
        "//sampler/quantile",
    ],
)

offcenter_test(
    name = "series_proof_test",
    srcs = [
        "narrow_offset_test.cc",
        "series_proof_test.cc",
    ],
    deps = [
        "//sampler/core",
        "//sampler/quantile",
    ],
)
