load("//third_party:rules.bzl", "offcenter_library")

# The time goes to Arb and GMP, and -O1 builds in half the time.
offcenter_library(
    name = "export",
    srcs = [
        "box_muller.cc",
        "cdt.cc",
        "hardware.cc",
        "rectangles.cc",
        "system_verilog.cc",
    ],
    hdrs = [
        "design.h",
        "hardware.h",
        "system_verilog.h",
    ],
    copts = ["-O1"],
    visibility = ["//:project"],
    deps = [
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//sampler/gaussian:cdf",
        "//sampler/gaussian:law",
    ],
)
