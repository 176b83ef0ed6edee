load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "gadget",
    deps = [
        "//formats",
        "//peikert/gadget/coset",
        "//peikert/lattice",
        "//peikert/methods/rounding",
        "//peikert/trapdoor",
        "//ring",
        "//ring/dense",
        "//sampler/core",
        "//sampler/ziggurat",
    ],
)
