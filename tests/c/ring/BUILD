load("//tests:python_tests.bzl", "python_tests")

cc_binary(
    name = "user",
    testonly = True,
    srcs = ["user.c"],
    copts = [
        "-std=c99",
        "-O0",
        "-U_FORTIFY_SOURCE",
        "-Wall",
        "-Wextra",
    ],
    deps = ["//c"],
)

python_tests(
    srcs = ["ring_test.py"],
    data = [":user"],
)
