load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "findings",
    testonly = True,
    hdrs = ["findings.h"],
    deps = [
        "//check:report",
        "//third_party:gtest",
    ],
)

offcenter_test(
    name = "integer_check_test",
    deps = [
        ":findings",
        "//check:bounds",
        "//check:integer_check",
        "//sampler/core:error",
        "//sampler/dynamic",
    ],
)

offcenter_test(
    name = "lattice_check_test",
    deps = [
        ":findings",
        "//check:lattice_check",
        "//peikert",
        "//peikert/ntru:keygen",
        "//sampler/core:error",
        "//sampler/dynamic",
    ],
)
