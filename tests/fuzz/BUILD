load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

# The fuzzers need Clang, so only ./run in this folder builds them.

offcenter_library(
    name = "checks",
    testonly = True,
    srcs = ["readers.cc"],
    hdrs = glob(["*.h"]),
    tags = ["manual"],
    deps = [
        "//cli/input",
        "//cli/input:rows",
    ],
)

[offcenter_binary(
    name = name,
    testonly = True,
    srcs = [name + ".cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":checks"] + deps,
) for name, deps in {
    "gadget_key": ["//peikert/gadget:key_format"],
    "npy": [],
    "ntru_key": ["//peikert/ntru:key_format"],
    "saved_sampler": [
        "//store",
        "//store:container",
        "//tests/store:samplers",
    ],
    "text": [],
}.items()]
