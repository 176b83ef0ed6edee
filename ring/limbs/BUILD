load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "limbs",
    apart = ["kernels.cc"],
    deps = [
        "//ring/fourier",
        "//sampler/core",
    ],
)
