load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "baselines",
    deps = [
        "//ring",
        "//ring/fourier",
        "//sampler/core",
        "//third_party:mpfr",
    ],
)
