load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "constant_time_test",
    srcs = glob(["*.cc"]),
    deps = [
        "//peikert/methods/constant_klein",
        "//peikert/methods/constant_time",
        "//peikert/ntru",
        "//tests/peikert:fixtures",
        "//tests/support:allocations",
    ],
)
