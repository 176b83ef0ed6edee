load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "output",
    deps = [
        "//formats",
        "//sampler/core",
        "//third_party:sodium",
    ],
)
