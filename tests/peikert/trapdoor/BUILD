load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "trapdoor_test",
    srcs = glob(["*.cc"]),
    deps = [
        "//peikert/ntru:key_format",
        "//peikert/ntru:keygen",
        "//peikert/ntru:preimage",
        "//tests/peikert/gadget:fixtures",
    ],
)
