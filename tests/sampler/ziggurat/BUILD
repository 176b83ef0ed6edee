load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "parts_test",
    deps = [
        "//sampler/core",
        "//sampler/ziggurat",
        "//third_party:mpfr",
    ],
)

offcenter_test(
    name = "ziggurat_test",
    deps = [
        "//sampler/core",
        "//sampler/ziggurat",
        "//tests/support:statistics",
    ],
)
