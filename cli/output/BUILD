load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "output",
    deps = [
        "//sampler/core",
        "//store",
        "//third_party:sodium",
    ],
)
