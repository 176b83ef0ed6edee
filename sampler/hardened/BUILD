load("//third_party:rules.bzl", "offcenter_folder")

exports_files(["ziggurat_core.h"])

offcenter_folder(
    name = "hardened",
    apart = [
        "ahead_kernel.cc",
        "centered_kernel.cc",
        "hardened_ziggurat.cc",
        "isochronous_inverter.cc",
        "isochronous_kernel.cc",
        "lone_kernel.cc",
    ],
    deps = [
        "//sampler/core",
        "//sampler/quantile",
        "//sampler/secret",
    ],
)
