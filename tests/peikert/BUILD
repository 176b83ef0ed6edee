load("//third_party:rules.bzl", "offcenter_library", "offcenter_test")

offcenter_library(
    name = "fixtures",
    testonly = True,
    hdrs = ["fixtures.h"],
    deps = ["//peikert"],
)

offcenter_test(
    name = "interface_test",
    deps = [
        ":fixtures",
        "//peikert:table1",
    ],
)

offcenter_test(
    name = "law_test",
    deps = [
        ":fixtures",
        "//bench/peikert:plain_peikert",
        "//peikert:table1",
        "//peikert/ring:ball_transform",
        "//tests/support:statistics",
    ],
)

offcenter_test(
    name = "routes_test",
    deps = [
        ":fixtures",
        "//peikert/methods/peikert",
        "//peikert/routes",
        "//sampler/core:simd",
    ],
)
