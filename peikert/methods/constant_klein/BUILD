load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "constant_klein",
    apart = [
        "kernels.cc",
        "ntru_factors.cc",
        "plan.cc",
        "route.cc",
    ],
    deps = [
        "//peikert/lattice",
        "//peikert/methods/constant_time",
        "//peikert/methods/klein",
        "//peikert/methods/rounding",
        "//ring/fourier",
        "//sampler/core",
        "//sampler/quantile",
        "//sampler/secret",
        "//third_party:highway",
    ],
)
