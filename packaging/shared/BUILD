load("//packaging:library_parts.bzl", "library_description", "library_headers", "library_objects")
load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

package(default_visibility = ["//packaging:__pkg__"])

library_objects(
    name = "objects",
    library = "//c",
)

# GMP and FLINT keep pointers to our allocators, so dlclose must leave the code in place.
STAYS_LOADED = "-Wl,-z,nodelete"

# The objects are named one by one, since nothing would draw them out of their archives.
offcenter_binary(
    name = "liboffcenter_c_core.so.2",
    srcs = [
        "process_allocator.cc",
        ":objects",
    ],
    additional_linker_inputs = ["core.lds"],
    linkopts = [
        "-Wl,--version-script=$(location core.lds)",
        STAYS_LOADED,
        "-ldl",
    ],
    linkshared = True,
    deps = ["//c"],
)

genrule(
    name = "forwarders",
    srcs = ["//c:headers"],
    outs = ["forwarders.cc"],
    cmd = "$(location //c:generate) forwarders $(SRCS) >$@",
    tools = ["//c:generate"],
)

# The declarations of the C interface, without its code or its libraries.
library_headers(
    name = "declarations",
    library = "//c",
)

offcenter_library(
    name = "front",
    srcs = [
        "forwarders.cc",
        "front.cc",
    ],
    hdrs = ["front.h"],
    deps = [":declarations"],
    alwayslink = True,
)

# What programs link. It has no FLINT of its own for theirs to meet, and loads the core.
offcenter_binary(
    name = "liboffcenter_c.so.2",
    additional_linker_inputs = ["exports.lds"],
    linkopts = [
        "-Wl,-soname,liboffcenter_c.so.2",
        "-Wl,--version-script=$(location exports.lds)",
        STAYS_LOADED,
        "-ldl",
    ],
    linkshared = True,
    deps = [
        ":front",
        "//third_party:gmp",
    ],
)

# A caller of multiprecision.h links GMP and MPFR.
library_description(
    name = "pkg_config",
    library = "//third_party:mpfr",
    template = "offcenter_c.pc.in",
    version = "0.1.0",
)
