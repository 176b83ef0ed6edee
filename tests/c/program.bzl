"""A C99 program that a test runs."""

def c_program(name, deps = []):
    """Builds NAME.c, which may include tests/c/expect.h, against the C interface."""
    native.cc_binary(
        name = name,
        testonly = True,
        srcs = [name + ".c", "//tests/c:expect.h"],
        copts = ["-std=c99", "-O0", "-U_FORTIFY_SOURCE", "-Wall", "-Wextra"],
        linkopts = ["-pthread"],
        deps = ["//c"] + deps,
    )
