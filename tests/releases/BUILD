load("//tests:python_tests.bzl", "python_tests")

RELEASES = [
    "1",
    "2",
]

STANDARDS = {
    "c": "-std=c99",
    "cc": "-std=c++20",
}

python_tests(
    srcs = glob(["*_test.py"]),
    data = glob([release + "/**" for release in RELEASES]) + ["SHA256SUMS"],
)

# Without warnings, since a later compiler's must not force an edit.
[cc_binary(
    name = "program_%s_%s" % (release, language),
    testonly = True,
    srcs = [
        "%s/program.%s" % (release, language),
        release + "/stored/noise.h",
    ],
    copts = [
        standard,
        "-O0",
        "-w",
        "-Isampler/hardened",  # for the exported header
    ],
    deps = ["//:offcenter"],
) for release in RELEASES for language, standard in STANDARDS.items()]

[sh_test(
    name = "program_%s_%s_test" % (release, language),
    size = "small",
    srcs = ["compare"],
    args = [
        "$(location %s/program.%s)" % (release, language),
        "$(location :program_%s_%s)" % (release, language),
    ],
    data = glob([release + "/**"]) + [":program_%s_%s" % (release, language)],
) for release in RELEASES for language in STANDARDS]
