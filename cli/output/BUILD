load("//third_party:rules.bzl", "COLD", "offcenter_folder")

offcenter_folder(
    name = "output",
    # The digits are written by sampler/core, and the checksums by libsodium.
    copts = COLD,
    deps = [
        "//formats",
        "//sampler/core",
        "//third_party:sodium",
    ],
)
