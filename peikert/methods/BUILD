load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "method",
    hdrs = ["method.h"],
    deps = [
        "//peikert:basis",
        "//peikert:center",
        "//peikert:smoothing",
        "//sampler/core:integer_vector",
        "//sampler/core:tables",
    ],
)

offcenter_library(
    name = "perturb_and_round",
    srcs = ["perturb_and_round.cc"],
    hdrs = ["perturb_and_round.h"],
    deps = [
        ":method",
        "//peikert/routes",
    ],
)

offcenter_library(
    name = "methods",
    srcs = ["methods.cc"],
    hdrs = ["methods.h"],
    deps = [
        "//peikert/methods/hybrid",
        "//peikert/methods/klein",
        "//peikert/methods/peikert",
    ],
)
