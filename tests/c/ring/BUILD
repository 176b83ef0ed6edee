load("//tests:python_tests.bzl", "python_tests")
load("//tests/c:program.bzl", "c_program")

c_program(name = "user")

python_tests(
    srcs = ["ring_test.py"],
    data = [":user"],
)
