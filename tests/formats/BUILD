load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "text_test",
    deps = [
        "//c",
        "//formats",
        "//peikert/gadget",
    ],
)
