load("//third_party:rules.bzl", "offcenter_binary")

offcenter_binary(
    name = "peikert",
    srcs = ["peikert.cc"],
    deps = [
        "//baselines",
        "//bench:harness",
        "//peikert",
    ],
)
