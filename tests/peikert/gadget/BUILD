load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "fixtures",
    testonly = True,
    hdrs = ["fixtures.h"],
    visibility = ["//tests:__subpackages__"],
    deps = [
        "//catalogue",
        "//tests/peikert:fixtures",
    ],
)

offcenter_test(
    name = "gadget_test",
    srcs = [
        "coset_test.cc",
        "forms_test.cc",
        "key_test.cc",
        "packed_product_test.cc",
        "preimage_test.cc",
    ],
    deps = [
        ":fixtures",
        "//tests/support:statistics",
    ],
)
