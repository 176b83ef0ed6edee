load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "routes",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//peikert:center",
        "//peikert:pool",
        "//peikert:slot_matrix",
        "//peikert:smoothing",
        "//peikert/ring:transform",
        "//sampler/core:integer_vector",
        "//sampler/ziggurat",
    ],
)
