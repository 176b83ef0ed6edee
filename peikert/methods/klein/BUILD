load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "klein",
    apart = [
        "pair_matrix.cc",
        "ring_kernels.cc",
    ],
    deps = [
        "//peikert/lattice",
        "//ring",
        "//ring/fourier",
        "//sampler/core",
        "//sampler/quantile",
        "//third_party:highway",
    ],
)
