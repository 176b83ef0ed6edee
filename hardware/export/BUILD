load("//third_party:rules.bzl", "COLD", "offcenter_folder")

offcenter_folder(
    name = "export",
    copts = COLD,
    deps = [
        "//catalogue",
        "//sampler/core",
        "//sampler/quantile",
    ],
)
