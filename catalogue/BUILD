load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "catalogue",
    deps = [
        "//formats",
        "//peikert",
        "//peikert/gadget",
        "//peikert/gadget/coset",
        "//peikert/lattice",
        "//peikert/ntru",
        "//peikert/trapdoor",
        "//sampler/cdt",
        "//sampler/core",
        "//sampler/dynamic",
        "//sampler/hardened",
        "//sampler/quantile",
        "//sampler/ziggurat",
    ],
)
