load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "threads_test",
    deps = [
        "//catalogue",
        "//peikert",
        "//peikert/gadget",
        "//peikert/ntru",
    ],
)
