load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "ring",
    apart = [
        "pair_ball_kernels.cc",
        "residue_kernels.cc",
        "short_integers.cc",
    ],
    deps = [
        "//ring/dense",
        "//ring/doubles",
        "//ring/fourier",
        "//ring/limbs",
        "//sampler/core",
        "//sampler/uniform",
    ],
)
