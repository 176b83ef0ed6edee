load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

# A library, so that it is optimised.
offcenter_library(
    name = "textbook_sampler",
    testonly = True,
    srcs = ["textbook_sampler.cc"],
    hdrs = ["textbook_sampler.h"],
    deps = [
        "//check",
        "//peikert/gadget",
        "//sampler/dynamic",
    ],
)

offcenter_test(
    name = "gadget_check_test",
    deps = [
        ":textbook_sampler",
        "//check",
        "//peikert/gadget",
        "//sampler/uniform",
        "//tests/peikert:fixtures",
    ],
)
