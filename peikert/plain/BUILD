load("//third_party:rules.bzl", "COLD", "offcenter_folder")

offcenter_folder(
    name = "plain",
    # The loops that matter are in FLINT.
    copts = COLD,
    deps = [
        "//peikert/lattice",
        "//ring",
        "//sampler/core",
    ],
)
