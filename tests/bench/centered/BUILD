load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "baselines_test",
    deps = [
        "//baselines",
        "//bench/centered:rounded",
        "//tests/support:statistics",
    ],
)
