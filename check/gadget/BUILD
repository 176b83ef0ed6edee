load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "gadget",
    srcs = [
        "gadget_check.cc",
        "moments.cc",
        "trace.cc",
    ],
    hdrs = [
        "gadget_check.h",
        "moments.h",
        "trace.h",
    ],
    visibility = ["//:project"],
    deps = [
        "//check:bounds",
        "//check:fourier",
        "//check:report",
        "//peikert/gadget:preimage",
    ],
)
