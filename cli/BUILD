load("//third_party:rules.bzl", "UNOPTIMISED", "offcenter_binary")

offcenter_binary(
    name = "offcenter",
    srcs = ["main.cc"],
    copts = UNOPTIMISED,
    visibility = ["//visibility:public"],
    deps = ["//cli/commands"],
)
