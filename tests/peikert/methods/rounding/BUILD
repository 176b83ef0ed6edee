load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "routes_test",
    deps = [
        "//peikert/methods/rounding",
        "//sampler/core",
        "//tests/peikert:fixtures",
    ],
)
