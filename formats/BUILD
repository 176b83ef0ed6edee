load("//third_party:rules.bzl", "COLD", "offcenter_folder")

offcenter_folder(
    name = "formats",
    # Its loops are in the C library and libsodium.
    copts = COLD,
    deps = [
        "//sampler/core",
        "//third_party:sodium",
    ],
)
