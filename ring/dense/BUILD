load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "dense",
    apart = ["kernels.cc"],
    deps = [
        "//ring/fourier",
        "//sampler/core",
        "//third_party:highway",
    ],
)
