load("//third_party:rules.bzl", "UNOPTIMISED", "offcenter_folder")

offcenter_folder(
    name = "parser",
    # Optimising CLI11 takes many seconds to save microseconds.
    copts = UNOPTIMISED,
    deps = [
        "//cli/input",
        "//sampler/core",
        "//third_party:cli11",
    ],
)
