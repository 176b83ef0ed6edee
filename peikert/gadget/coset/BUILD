load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "coset",
    apart = ["digit_kernels.cc"],
    deps = [
        "//peikert/lattice",
        "//ring",
        "//sampler/core",
        "//sampler/quantile",
    ],
)
