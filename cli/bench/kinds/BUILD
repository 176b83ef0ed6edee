load("//third_party:rules.bzl", "COLD", "offcenter_folder")

offcenter_folder(
    name = "kinds",
    copts = COLD,
    deps = [
        "//baselines",
        "//catalogue",
        "//cli/bench",
        "//cli/flags",
        "//cli/output",
        "//cli/parser",
        "//peikert",
        "//sampler/core",
    ],
)
