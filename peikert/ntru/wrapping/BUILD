load("//third_party:rules.bzl", "offcenter_library")

offcenter_library(
    name = "wrapping",
    srcs = [
        "armor.cc",
        "pkcs8.cc",
    ],
    hdrs = [
        "armor.h",
        "pkcs8.h",
    ],
    visibility = ["//peikert/ntru:__pkg__"],
    deps = [
        "//formats",
        "//sampler/core:error",
        "//third_party:sodium",
    ],
)
