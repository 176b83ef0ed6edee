load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "plain_test",
    deps = [
        "//peikert/plain",
        "//ring",
    ],
)
