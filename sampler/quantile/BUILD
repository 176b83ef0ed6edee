load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "quantile",
    apart = ["kernels.cc"],
    deps = ["//sampler/core"],
)
