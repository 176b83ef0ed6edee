load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "rounding",
    deps = [
        "//peikert/lattice",
        "//ring",
        "//ring/dense",
        "//ring/doubles",
        "//ring/limbs",
        "//sampler/cdt",
        "//sampler/core",
        "//sampler/ziggurat",
    ],
)
