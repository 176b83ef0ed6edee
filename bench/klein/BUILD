load("//third_party:rules.bzl", "offcenter_binary")

offcenter_binary(
    name = "klein",
    srcs = ["klein.cc"],
    deps = [
        "//bench:harness",
        "//peikert",
        "//peikert/plain",
    ],
)
