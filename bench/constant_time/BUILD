load("//third_party:rules.bzl", "offcenter_binary")

offcenter_binary(
    name = "constant_time",
    srcs = ["constant_time.cc"],
    deps = [
        "//bench:harness",
        "//peikert:table1",
        "//peikert/ntru:keygen",
        "//peikert/ntru:preimage",
    ],
)
