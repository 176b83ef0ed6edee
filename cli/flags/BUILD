load("//third_party:rules.bzl", "COLD", "offcenter_folder")

offcenter_folder(
    name = "flags",
    copts = COLD,
    deps = [
        "//catalogue",
        "//cli/input",
        "//cli/output",
        "//cli/parser",
        "//formats",
        "//peikert",
        "//peikert/gadget",
        "//peikert/ntru",
        "//peikert/plain",
        "//sampler/core",
        "//store",
        "//third_party:sodium",
    ],
)
