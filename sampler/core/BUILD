load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "core",
    apart = [
        "batch_hasher.cc",
        "salsa20.cc",
    ],
    linkopts = ["-pthread"],
    deps = [
        "//third_party:flint",
        "//third_party:gmp",
        "//third_party:highway",
        "//third_party:mpfr",
        "//third_party:sodium",
    ],
)
