load("//third_party:rules.bzl", "offcenter_folder", "offcenter_library")

exports_files(["generate"])

filegroup(
    name = "headers",
    srcs = glob(["*.h"]),
    visibility = ["//packaging/shared:__pkg__"],
)

genrule(
    name = "reentrant_header",
    srcs = [":headers"],
    outs = ["reentrant_calls.h"],
    cmd = "$(location generate) reentrant $(SRCS) >$@",
    tools = ["generate"],
    visibility = ["//:project"],
)

offcenter_library(
    name = "reentrant",
    hdrs = ["reentrant_calls.h"],
    visibility = ["//:project"],
    deps = [":c"],
)

offcenter_folder(
    name = "c",
    apart = ["either_center.cc"],
    # A C compiler does not link these by itself.
    linkopts = [
        "-lstdc++",
        "-lm",
    ],
    deps = [
        "//catalogue",
        "//check",
        "//hardware/export",
        "//peikert/plain",
        "//sampler/rejection",
        "//sampler/uniform",
        "//store",
    ],
)
