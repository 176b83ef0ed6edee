load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "bench",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = ["-O1"],
    visibility = [
        "//bench:__pkg__",
        "//cli:__subpackages__",
    ],
    deps = [
        "//sampler/core:error",
        "//third_party:sodium",
    ],
)
