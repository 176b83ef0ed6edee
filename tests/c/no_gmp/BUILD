load("//tests:python_tests.bzl", "python_tests")
load("//tests/c:program.bzl", "c_program")

c_program(
    name = "user",
    deps = ["//c:reentrant"],
)

python_tests(
    srcs = ["no_gmp_test.py"],
    data = [":user"],
)
