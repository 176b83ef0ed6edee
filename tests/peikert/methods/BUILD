load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "law_test",
    deps = [
        "//bench/peikert:plain_peikert",
        "//peikert",
        "//ring/fourier",
        "//tests/peikert:fixtures",
        "//tests/support:statistics",
    ],
)
