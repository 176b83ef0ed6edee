load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "constant_time",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    deps = [
        "//peikert/methods/hybrid",
        "//peikert/methods/peikert",
        "//sampler/core:simd",
        "//sampler/gaussian:quantile",
        "//sampler/hardened:convolution",
        "//sampler/hardened:isochronous",
        "//sampler/secret:lanes",
    ],
)
