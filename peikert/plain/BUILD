load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "plain",
    deps = [
        "//peikert/lattice",
        "//ring",
        "//sampler/core",
    ],
)
