load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "catalogue_test",
    deps = [
        "//catalogue",
        "//store",
    ],
)
