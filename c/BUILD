load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "c",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    # A C compiler does not link these by itself.
    linkopts = [
        "-lstdc++",
        "-lm",
    ],
    visibility = ["//:project"],
    deps = [
        "//catalogue",
        "//peikert",
        "//peikert:convert",
        "//peikert/gadget",
        "//peikert/plain",
        "//sampler/core:memory",
        "//store",
    ],
)
