load("//tests:python_tests.bzl", "python_tests")
load("//third_party:rules.bzl", "offcenter_binary")

python_tests(srcs = ["links_test.py"])

genrule(
    name = "tutorial_blocks",
    srcs = ["//docs:guide/tutorial.md"],
    outs = [
        "tutorial.cc",
        "tutorial.out",
    ],
    cmd = """awk '/^```/ { kind = substr($$0, 4); next }
                  kind == "cpp" { print > "$(location tutorial.cc)" }
                  kind == "text" { print > "$(location tutorial.out)" }' $<""",
)

[genrule(
    name = name + "_blocks",
    srcs = [
        "snippets.awk",
        "//docs:" + page,
    ],
    outs = [name + ".cc"],
    cmd = "awk -v context={} -f $(SRCS) > $@".format(context),
) for name, page, context in [
    ("interface", "reference/cpp.md", ""),
    ("prototypes", "guide/prototypes.md", "tests/docs/prototypes.h"),
]]

[offcenter_binary(
    name = name,
    testonly = True,
    srcs = [name + ".cc"] + glob(
        [name + ".h"],
        allow_empty = True,
    ),
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ] + copts,
    deps = ["//:offcenter"],
) for name, copts in [
    ("tutorial", []),
    (
        "interface",
        ["-Wno-unused"],
    ),
    (
        "prototypes",
        [
            "-Wno-shadow",
            "-Wno-unused",
        ],
    ),
]]

sh_test(
    name = "tutorial_test",
    size = "small",
    srcs = ["prints"],
    args = [
        "$(location :tutorial)",
        "$(location tutorial.out)",
    ],
    data = [
        "tutorial.out",
        ":tutorial",
    ],
)

# No example throws.
[sh_test(
    name = name + "_test",
    size = "small",
    srcs = [name],
) for name in [
    "interface",
    "prototypes",
]]
