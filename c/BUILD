load("//third_party:rules.bzl", "offcenter_library")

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
