load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "dynamic",
    deps = [
        "//sampler/core",
        "//sampler/quantile",
    ],
)
