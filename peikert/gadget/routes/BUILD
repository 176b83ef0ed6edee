load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "routes",
    srcs = [
        "exact_route.cc",
        "fast_route.cc",
        "plan.cc",
    ],
    hdrs = [
        "exact_route.h",
        "fast_route.h",
        "plan.h",
    ],
    visibility = ["//peikert/gadget:__pkg__"],
    deps = [
        "//peikert/gadget:widths",
        "//peikert/gadget/coset:digits",
        "//peikert/methods:perturb_and_round",
        "//sampler/ziggurat",
    ],
)
