load("//third_party:rules.bzl", "COLD", "offcenter_folder")

offcenter_folder(
    name = "commands",
    # Nothing here is hot but the calls into the samplers and the encoder.
    copts = COLD,
    deps = [
        "//catalogue",
        "//check",
        "//cli/bench/kinds",
        "//cli/flags",
        "//cli/input",
        "//cli/output",
        "//cli/parser",
        "//formats",
        "//hardware/export",
        "//peikert",
        "//peikert/gadget",
        "//peikert/ntru",
        "//peikert/plain",
        "//sampler/core",
        "//sampler/uniform",
        "//store",
    ],
)
