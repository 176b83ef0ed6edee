load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "cdt",
    apart = ["lookup_kernel.cc"],
    deps = [
        "//sampler/core",
        "//sampler/quantile",
    ],
)
