load("//tests:python_tests.bzl", "python_tests")
load("//tests/c:program.bzl", "c_program")

c_program(name = "user")

python_tests(
    srcs = ["gadget_test.py"],
    data = [":user"],
)
