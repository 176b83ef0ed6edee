load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

# A library, so that it is optimised.
offcenter_library(
    name = "textbook_sampler",
    testonly = True,
    srcs = ["textbook_sampler.cc"],
    hdrs = ["textbook_sampler.h"],
    deps = [
        "//check:fourier",
        "//peikert/gadget:gadget_key",
        "//sampler/dynamic",
    ],
)

offcenter_test(
    name = "gadget_check_test",
    deps = [
        ":textbook_sampler",
        "//check/gadget",
        "//peikert/gadget:keygen",
    ],
)
