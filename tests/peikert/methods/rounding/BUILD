load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "routes_test",
    srcs = [
        "routes_test.cc",
        "set_up_test.cc",
    ],
    deps = [
        "//peikert/methods/rounding",
        "//sampler/core",
        "//tests/peikert:fixtures",
    ],
)
