load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "uniform",
    deps = ["//sampler/core"],
)
