load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "ntru",
    apart = ["falcon_ring.cc"],
    deps = [
        "//formats",
        "//peikert",
        "//peikert/lattice",
        "//peikert/methods/constant_time",
        "//peikert/trapdoor",
        "//ring",
        "//ring/fourier",
        "//sampler/core",
        "//sampler/secret",
    ],
)
