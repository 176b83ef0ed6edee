load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "fourier",
    deps = [
        "//sampler/core",
        "//third_party:highway",
    ],
)
