load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "ziggurat",
    apart = ["core_kernel.cc"],
    deps = [
        "//sampler/core",
        "//sampler/quantile",
    ],
)
