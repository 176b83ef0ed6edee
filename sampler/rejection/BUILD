load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "rejection",
    deps = ["//sampler/core"],
)
