load("//tests:python_tests.bzl", "python_tests")
load("//tests/c:program.bzl", "c_program")
load("//third_party:rules.bzl", "offcenter_test")

exports_files(["expect.h"])

[c_program(
    name = name,
    deps = ["//c:reentrant"],
) for name in [
    "no_entropy",
    "reentrant",
    "user",
    "writer",
]]

cc_test(
    name = "fast_math_test",
    size = "small",
    srcs = ["fast_math.c"],
    copts = [
        "-std=c99",
        "-Wall",
        "-Wextra",
    ],
    linkopts = ["-Ofast"],
    linkstatic = True,
    deps = ["//c"],
)

[cc_test(
    name = name + "_test",
    size = "small",
    srcs = [
        name + ".c",
        "expect.h",
        "flint_types.h",
    ],
    copts = [
        "-std=c99",
        "-Wall",
        "-Wextra",
    ],
    linkstatic = True,
    deps = ["//c"],
) for name in [
    "flint_types",
    "narrow",
]]

sh_test(
    name = "no_entropy_test",
    size = "small",
    srcs = ["no_entropy"],
)

sh_test(
    name = "reentrant_test",
    size = "small",
    srcs = ["reentrant"],
)

python_tests(
    srcs = [
        "command_test.py",
        "writer_test.py",
    ],
    data = [
        ":user",
        ":writer",
    ],
)

offcenter_test(
    name = "batch_test",
    deps = ["//c"],
)

offcenter_test(
    name = "convert_test",
    deps = ["//peikert"],
)
