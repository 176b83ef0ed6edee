load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "lattice",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:project"],
    deps = [
        "//sampler/core:parallel",
        "//sampler/core:rng",
        "//sampler/core:rounding_mode",
    ],
)
