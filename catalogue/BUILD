load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "catalogue",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    visibility = ["//visibility:public"],
    deps = [
        "//peikert",
        "//peikert/gadget",
        "//peikert/ntru:key_format",
        "//peikert/ntru:preimage",
        "//sampler/cdt",
        "//sampler/core:error",
        "//sampler/core:rng",
        "//sampler/core:tables",
        "//sampler/dynamic",
        "//sampler/hardened:hardened_ziggurat",
        "//sampler/hardened:isochronous",
        "//sampler/ziggurat",
    ],
)
