load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "covariance_test",
    deps = [
        "//peikert",
        "//tests/support:statistics",
    ],
)
