load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "findings",
    testonly = True,
    hdrs = ["findings.h"],
    deps = [
        "//check",
        "//third_party:gtest",
    ],
)

offcenter_test(
    name = "ellipsoid_test",
    deps = [
        ":findings",
        "//check",
        "//peikert",
        "//peikert/plain",
    ],
)

offcenter_test(
    name = "integer_check_test",
    deps = [
        ":findings",
        "//check",
        "//sampler/core",
        "//sampler/dynamic",
    ],
)

offcenter_test(
    name = "lattice_check_test",
    deps = [
        ":findings",
        "//check",
        "//peikert",
        "//peikert/ntru",
        "//sampler/core",
        "//sampler/dynamic",
    ],
)
