load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "rejection_test",
    deps = [
        "//baselines",
        "//tests/support:statistics",
    ],
)
