load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "doubles",
    apart = ["kernels.cc"],
    deps = [
        "//ring/fourier",
        "//sampler/core",
    ],
)
