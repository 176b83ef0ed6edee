load("//tests:python_tests.bzl", "python_tests")

python_tests(srcs = [
    "links_test.py",
    "pages_test.py",
])
