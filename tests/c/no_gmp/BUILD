load("//tests:python_tests.bzl", "python_tests")

cc_binary(
    name = "user",
    testonly = True,
    srcs = [
        "user.c",
        "//tests/c:expect.h",
    ],
    copts = [
        "-std=c99",
        "-O0",
        "-U_FORTIFY_SOURCE",
        "-Wall",
        "-Wextra",
    ],
    deps = [
        "//c",
        "//c:reentrant",
    ],
)

python_tests(
    srcs = ["no_gmp_test.py"],
    data = [":user"],
)
