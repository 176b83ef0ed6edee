load("//third_party:rules.bzl", "COLD", "offcenter_folder")

offcenter_folder(
    name = "store",
    # The loops that matter are in the samplers, BLAKE2b and GMP.
    copts = COLD,
    deps = [
        "//catalogue",
        "//formats",
        "//sampler/core",
        "//sampler/hardened",
        "//third_party:sodium",
    ],
)
