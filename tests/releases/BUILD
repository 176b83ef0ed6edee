load("//tests:python_tests.bzl", "python_tests")

python_tests(
    srcs = glob(["*_test.py"]),
    data = glob(["1/**"]) + ["SHA256SUMS"],
)

# Without warnings, since a later compiler's must not force an edit.
[cc_binary(
    name = "program_1_" + language,
    testonly = True,
    srcs = [
        "1/program." + language,
        "1/stored/noise.h",
    ],
    copts = [
        standard,
        "-O0",
        "-w",
        "-Isampler/hardened",  # for the exported header
    ],
    deps = ["//:offcenter"],
) for language, standard in [
    ("c", "-std=c99"),
    ("cc", "-std=c++20"),
]]

[sh_test(
    name = "program_1_%s_test" % language,
    size = "small",
    srcs = ["compare"],
    args = [
        "$(location 1/program.%s)" % language,
        "$(location :program_1_%s)" % language,
    ],
    data = glob(["1/**"]) + [":program_1_" + language],
) for language in [
    "c",
    "cc",
]]
