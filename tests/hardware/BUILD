load("//tests:python_tests.bzl", "python_tests")

# These need no hardware tool. The script `run` has the tests that do.
python_tests(
    srcs = glob(["*_test.py"]),
    data = ["//hardware:simulation"],
)
