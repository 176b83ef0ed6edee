load("//third_party:rules.bzl", "offcenter_binary")

offcenter_binary(
    name = "preimage",
    srcs = ["preimage.cc"],
    deps = [
        "//bench:harness",
        "//peikert/ntru",
    ],
)
