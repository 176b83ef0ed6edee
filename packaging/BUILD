load("//third_party:rules.bzl", "offcenter_library")
load(":library_parts.bzl", "library_description", "library_objects")

offcenter_library(
    name = "offcenter",
    hdrs = [
        "offcenter.h",
        "standard.h",
    ],
    include_prefix = "offcenter",
    visibility = ["//:__pkg__"],
    deps = [
        "//c",
        "//c:reentrant",
    ],
)

library_objects(
    name = "objects",
    library = ":offcenter",
)

# `q` keeps objects that share a name, where `r` would replace one with the other.
genrule(
    name = "archive",
    srcs = [":objects"],
    outs = ["installed/liboffcenter.a"],
    cmd = "$(AR) qcsD $@ $(SRCS)",
    toolchains = ["@bazel_tools//tools/cpp:current_cc_toolchain"],
)

[library_description(
    name = name,
    library = ":offcenter",
    template = template,
    version = "0.1.0",
) for name, template in [
    ("cmake", "offcenter-config.cmake.in"),
    ("pkg_config", "offcenter.pc.in"),
]]

filegroup(
    name = "shared",
    srcs = [
        "//c:reentrant_calls.h",
        "//packaging/shared:liboffcenter_c.so.2",
        "//packaging/shared:liboffcenter_c_core.so.2",
        "//packaging/shared:pkg_config",
    ],
)
