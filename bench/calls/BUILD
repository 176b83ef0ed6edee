load("//third_party:rules.bzl", "offcenter_binary")

offcenter_binary(
    name = "calls",
    srcs = ["calls.cc"],
    linkopts = ["-ldl"],
    deps = [
        "//bench:harness",
        "//c",
    ],
)
