load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "constant_time",
    apart = [
        "fixed_matrix.cc",
        "inversion_kernel.cc",
        "perturbation.cc",
        "secret_center.cc",
        "secret_route.cc",
    ],
    deps = [
        "//peikert/lattice",
        "//peikert/methods/rounding",
        "//ring",
        "//ring/doubles",
        "//ring/limbs",
        "//sampler/core",
        "//sampler/hardened",
        "//sampler/quantile",
        "//sampler/secret",
    ],
)
