load("//third_party:rules.bzl", "offcenter_library")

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

offcenter_library(
    name = "c",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    # A C compiler does not link these by itself.
    linkopts = [
        "-lstdc++",
        "-lm",
    ],
    visibility = ["//:project"],
    deps = [
        "//catalogue",
        "//check",
        "//check/gadget",
        "//formats",
        "//hardware/export",
        "//peikert",
        "//peikert:convert",
        "//peikert:table1",
        "//peikert/gadget",
        "//peikert/ntru:key_format",
        "//peikert/ntru:keygen",
        "//peikert/ntru:preimage",
        "//peikert/plain",
        "//sampler/core:memory",
        "//sampler/gaussian:law",
        "//store",
        "//store:output_file",
    ],
)
