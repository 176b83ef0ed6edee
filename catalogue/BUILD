load("//third_party:rules.bzl", "COLD", "offcenter_folder")

offcenter_folder(
    name = "catalogue",
    # The loops that matter are in the samplers.
    copts = COLD,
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
        "//sampler/secret",
        "//sampler/ziggurat",
    ],
)
