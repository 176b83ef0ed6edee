load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "peikert",
    srcs = [
        "any_covariance.cc",
        "peikert.cc",
    ],
    hdrs = [
        "any_covariance.h",
        "peikert.h",
    ],
    deps = [
        "//peikert/covariance",
        "//peikert/covariance:eigenvalue",
        "//peikert/methods:perturb_and_round",
    ],
)
