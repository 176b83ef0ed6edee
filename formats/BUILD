load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "formats",
    deps = [
        "//sampler/core",
        "//third_party:sodium",
    ],
)
