load("//third_party:rules.bzl", "offcenter_binary")

offcenter_binary(
    name = "centers",
    srcs = ["centers.cc"],
    deps = [
        "//baselines",
        "//bench:harness",
        "//sampler/cdt",
        "//sampler/dynamic",
        "//sampler/hardened",
    ],
)
