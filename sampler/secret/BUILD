load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "words",
    hdrs = ["words.h"],
)

offcenter_library(
    name = "lanes",
    hdrs = ["lanes-inl.h"],
    deps = [
        ":words",
        "//third_party:highway",
    ],
)
