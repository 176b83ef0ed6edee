load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "transform_test",
    srcs = [
        "bounds_test.cc",
        "transform_test.cc",
    ],
    deps = [
        "//peikert/ring:polynomial",
        "//peikert/ring:transform",
        "//sampler/core:integer_vector",
        "//sampler/core:simd",
    ],
)
