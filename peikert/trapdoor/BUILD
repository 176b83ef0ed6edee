load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "trapdoor",
    deps = [
        "//formats",
        "//peikert",
        "//peikert/lattice",
        "//ring",
        "//sampler/core",
        "//third_party:json",
    ],
)
