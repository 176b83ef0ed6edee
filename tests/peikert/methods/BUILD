load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "law_test",
    deps = [
        "//baselines",
        "//peikert",
        "//ring/fourier",
        "//tests/peikert:fixtures",
        "//tests/support:statistics",
    ],
)
