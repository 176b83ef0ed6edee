load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "check",
    deps = [
        "//catalogue",
        "//formats",
        "//peikert/gadget",
        "//peikert/lattice",
        "//ring",
        "//sampler/core",
        "//sampler/quantile",
    ],
)
