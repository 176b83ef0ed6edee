load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "integer_sampler",
    srcs = ["integer_sampler.cc"],
    hdrs = ["integer_sampler.h"],
    deps = [
        "//sampler/cdt",
        "//sampler/dynamic",
        "//sampler/hardened:hardened_ziggurat",
        "//sampler/hardened:isochronous",
        "//sampler/ziggurat",
        "//store",
    ],
)

offcenter_library(
    name = "c",
    srcs = [
        "boundary.cc",
        "integers.cc",
        "lattices.cc",
    ],
    hdrs = [
        "boundary.h",
        "offcenter.h",
        "polynomials.h",
    ],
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
        "//store",
    ],
)
