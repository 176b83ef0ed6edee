load("//third_party:rules.bzl", "offcenter_binary")

offcenter_binary(
    name = "loading",
    srcs = ["loading.cc"],
    copts = ["-O1"],
    deps = [
        "//bench:harness",
        "//catalogue",
        "//peikert",
        "//sampler/core",
        "//store",
    ],
)
