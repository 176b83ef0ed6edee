load("//third_party:rules.bzl", "offcenter_binary")

# It needs valgrind's header, so only ../run builds it.
offcenter_binary(
    name = "probe",
    srcs = ["probe.cc"],
    copts = [
        "-O0",
        "-U_FORTIFY_SOURCE",
    ],
    tags = ["manual"],
    deps = [
        "//c",
        "//tests/constant_time:declassify",
        "//tests/constant_time:falcon_key",
    ],
)
