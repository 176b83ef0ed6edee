load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "parts_test",
    deps = [
        "//sampler/core:simd",
        "//sampler/ziggurat:parts",
        "//third_party:mpfr",
    ],
)

offcenter_test(
    name = "ziggurat_test",
    deps = [
        "//sampler/core:simd",
        "//sampler/ziggurat",
        "//sampler/ziggurat:parts",
        "//tests/support:statistics",
    ],
)
