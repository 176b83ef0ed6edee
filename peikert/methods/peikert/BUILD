load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "peikert",
    srcs = ["peikert.cc"],
    hdrs = ["peikert.h"],
    deps = ["//peikert/methods:perturb_and_round"],
)
