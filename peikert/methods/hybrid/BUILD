load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "hybrid",
    srcs = ["hybrid.cc"],
    hdrs = ["hybrid.h"],
    deps = ["//peikert/methods:perturb_and_round"],
)
