load("//packaging:library_parts.bzl", "library_description", "library_objects")
load("//third_party:rules.bzl", "offcenter_binary")

package(default_visibility = ["//packaging:__pkg__"])

library_objects(
    name = "objects",
    library = "//c",
)

# The objects are named one by one, since nothing would draw them out of their archives.
offcenter_binary(
    name = "liboffcenter_c.so.1",
    srcs = [":objects"],
    additional_linker_inputs = ["exports.lds"],
    linkopts = [
        "-Wl,-soname,liboffcenter_c.so.1",
        "-Wl,--version-script=$(location exports.lds)",
        # GMP and FLINT keep pointers to our allocators, so dlclose must leave the code in place.
        "-Wl,-z,nodelete",
    ],
    linkshared = True,
    deps = ["//c"],
)

# The headers take GMP's and MPFR's types, so a caller links those two.
library_description(
    name = "pkg_config",
    library = "//third_party:mpfr",
    template = "offcenter_c.pc.in",
    version = "0.1.0",
)
