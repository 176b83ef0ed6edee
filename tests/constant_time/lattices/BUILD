load("//third_party:rules.bzl", "offcenter_binary")

# It needs valgrind's header, so only ../run builds it.
offcenter_binary(
    name = "probe",
    srcs = ["probe.cc"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    linkopts = ["-Wl,--wrap=" + name for name in [
        "_ZnwmSt11align_val_t",
        "_ZdlPvSt11align_val_t",
        "_ZdlPvmSt11align_val_t",
    ]],
    tags = ["manual"],
    deps = [
        "//peikert/ntru",
        "//sampler/core",
        "//tests/constant_time:declassify",
        "//tests/constant_time:falcon_key",
    ],
)
