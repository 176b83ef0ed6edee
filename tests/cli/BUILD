load("//tests:python_tests.bzl", "python_tests")

python_tests(
    srcs = glob(["*_test.py"]),
    data = [
        "//sampler/hardened:ziggurat_core.h",
        "//tests/store:fixtures",
        "//tests/vectors:quantile_narrow.tsv",
        "//tests/vectors:quantile_wide.tsv",
    ],
)
