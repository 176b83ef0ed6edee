load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "klein",
    apart = [
        "ring_kernels.cc",
        "transpose.cc",
    ],
    deps = [
        "//peikert/lattice",
        "//ring",
        "//ring/dense",
        "//ring/fourier",
        "//sampler/core",
        "//sampler/quantile",
        "//third_party:highway",
    ],
)
