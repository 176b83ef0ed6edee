load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "numbers_test",
    srcs = [
        "integer_vector_test.cc",
        "numbers_test.cc",
    ],
    deps = ["//sampler/core"],
)

offcenter_test(
    name = "rng_test",
    srcs = [
        "child.h",
        "fork_test.cc",
        "process_cache_test.cc",
        "rng_test.cc",
    ],
    deps = ["//sampler/core"],
)

offcenter_test(
    name = "system_failure_test",
    srcs = [
        "child.h",
        "system_failure_test.cc",
    ],
    deps = ["//sampler/core"],
)
