load("//third_party:rules.bzl", "COLD", "offcenter_binary")

offcenter_binary(
    name = "offcenter",
    srcs = ["main.cc"],
    copts = COLD,
    visibility = ["//visibility:public"],
    deps = ["//cli/commands"],
)
