load("//third_party:rules.bzl", "offcenter_library")

# Nothing here is hot but the calls into the samplers and the encoder, and -O1 builds in half the time.
offcenter_library(
    name = "commands",
    srcs = glob(["*.cc"]),
    hdrs = glob(["*.h"]),
    copts = ["-O1"],
    visibility = ["//cli:__pkg__"],
    deps = [
        "//catalogue",
        "//check:integer_check",
        "//check:lattice_check",
        "//check/gadget",
        "//cli:arguments",
        "//cli:command",
        "//cli/input",
        "//cli/input:rows",
        "//cli/output",
        "//hardware/export",
        "//peikert",
        "//peikert:table1",
        "//peikert/gadget",
        "//peikert/ntru:key_format",
        "//peikert/ntru:keygen",
        "//peikert/ntru:preimage",
        "//peikert/plain",
        "//sampler/core:error",
        "//sampler/core:numbers",
        "//sampler/core:rng",
        "//store",
    ],
)
