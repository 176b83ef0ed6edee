load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "numbers_test",
    srcs = [
        "integer_vector_test.cc",
        "numbers_test.cc",
    ],
    deps = [
        "//sampler/core:integer_vector",
        "//sampler/core:numbers",
    ],
)

offcenter_test(
    name = "rng_test",
    deps = ["//sampler/core:rng"],
)
