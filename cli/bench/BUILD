load("//third_party:rules.bzl", "COLD", "offcenter_folder")

offcenter_folder(
    name = "bench",
    copts = COLD,
    deps = [
        "//formats",
        "//sampler/core",
        "//third_party:sodium",
    ],
)
