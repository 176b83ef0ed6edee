load("//third_party:rules.bzl", "offcenter_binary")

offcenter_binary(
    name = "gadget",
    srcs = ["gadget.cc"],
    deps = [
        "//bench:harness",
        "//peikert/gadget",
    ],
)
