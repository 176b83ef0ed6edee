load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "fixtures",
    testonly = True,
    hdrs = [
        "fixtures.h",
        "refusal.h",
    ],
    visibility = ["//tests:__subpackages__"],
    deps = ["//peikert"],
)

offcenter_test(
    name = "basis_test",
    deps = [":fixtures"],
)

offcenter_test(
    name = "lattice_sampler_test",
    srcs = [
        "center_test.cc",
        "lattice_sampler_test.cc",
    ],
    deps = [
        ":fixtures",
        "//peikert",
        "//tests/support:allocations",
    ],
)
