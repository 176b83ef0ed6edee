load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "peikert",
    apart = ["narrow_words.cc"],
    deps = [
        "//peikert/lattice",
        "//peikert/methods/constant_klein",
        "//peikert/methods/constant_time",
        "//peikert/methods/klein",
        "//peikert/methods/rounding",
        "//ring",
        "//sampler/core",
        "//sampler/secret",
        "//sampler/ziggurat",
        "//third_party:mpfr",
    ],
)
