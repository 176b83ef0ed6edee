load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "lattice",
    deps = [
        "//ring",
        "//ring/dense",
        "//ring/fourier",
        "//sampler/cdt",
        "//sampler/core",
        "//sampler/secret",
    ],
)
