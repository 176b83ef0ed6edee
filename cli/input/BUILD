load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "input",
    deps = [
        "//formats",
        "//peikert/lattice",
        "//sampler/core",
    ],
)
