load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "routes_test",
    deps = [
        "//peikert/methods/peikert",
        "//peikert/routes",
        "//sampler/core:simd",
        "//tests/peikert:fixtures",
    ],
)
