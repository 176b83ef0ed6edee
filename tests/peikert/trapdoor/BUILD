load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "trapdoor_test",
    srcs = glob(["*.cc"]),
    deps = [
        "//peikert/ntru",
        "//tests/peikert/gadget:fixtures",
    ],
)
