load("//third_party:rules.bzl", "offcenter_binary", "offcenter_library")

# The fuzzers need Clang, so only ./run in this folder builds them.

offcenter_library(
    name = "checks",
    testonly = True,
    srcs = ["readers.cc"],
    hdrs = glob(["*.h"]),
    tags = ["manual"],
    deps = ["//cli/input"],
)

[offcenter_binary(
    name = name,
    testonly = True,
    srcs = [name + ".cc"],
    linkopts = ["-fsanitize=fuzzer"],
    tags = ["manual"],
    deps = [":checks"] + deps,
) for name, deps in {
    "key": [
        "//catalogue",
        "//formats",
    ],
    "messages": [],
    "npy": [],
    "saved_sampler": [
        "//store",
        "//tests/store:samplers",
    ],
    "text": [],
}.items()]
