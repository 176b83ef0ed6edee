load("//tests:python_tests.bzl", "python_tests")

python_tests(
    srcs = glob(["*_test.py"]),
    data = glob(["1/**"]),
)
