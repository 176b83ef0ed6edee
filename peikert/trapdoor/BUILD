load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "trapdoor",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//:project"],
    deps = [
        "//peikert/gadget/ring",
        "//peikert/lattice",
        "//peikert/methods",
    ],
)
