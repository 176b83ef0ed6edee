load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "catalogue_test",
    srcs = [
        "catalogue_test.cc",
        "limits_test.cc",
        "schemes_test.cc",
    ],
    data = [
        "//docs:guide/prototypes.md",
        "//docs:reference/limits.md",
    ],
    deps = [
        "//catalogue",
        "//peikert/methods/constant_time",
        "//peikert/methods/rounding",
        "//store",
        "//tests/peikert:fixtures",
        "//tests/peikert/ntru:prototype_keys",
    ],
)
