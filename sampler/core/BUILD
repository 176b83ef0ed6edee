load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "error",
    hdrs = [
        "error.h",
        "security.h",
    ],
)

offcenter_library(
    name = "flint_release",
    srcs = ["flint_release.cc"],
    hdrs = ["flint_release.h"],
    deps = [
        ":error",
        "//third_party:flint",
    ],
)

offcenter_library(
    name = "numbers",
    srcs = [
        "ball.cc",
        "rational.cc",
        "rational_parse.cc",
        "width.cc",
    ],
    hdrs = [
        "ball.h",
        "rational.h",
        "width.h",
        "wipe.h",
    ],
    deps = [
        ":error",
        ":flint_release",
        "//third_party:flint",
        "//third_party:gmp",
    ],
)

offcenter_library(
    name = "rng",
    srcs = [
        "entropy.cc",
        "key.cc",
        "rng.cc",
        "salsa20.cc",
    ],
    hdrs = [
        "entropy.h",
        "key.h",
        "overlap.h",
        "rng.h",
        "salsa20.h",
        "secret_array.h",
    ],
    deps = [
        ":error",
        ":fork",
        ":simd",
        "//third_party:sodium",
    ],
)

offcenter_library(
    name = "simd",
    srcs = ["simd.cc"],
    hdrs = [
        "dispatch.h",
        "in_order-inl.h",
        "plain_loads-inl.h",
        "simd.h",
    ],
    deps = [
        ":error",
        ":fork",
        "//third_party:highway",
    ],
)

offcenter_library(
    name = "integer_vector",
    srcs = [
        "decimal.cc",
        "integer_vector.cc",
        "integer_vector_residues.cc",
        "words.cc",
    ],
    hdrs = [
        "decimal.h",
        "integer_vector.h",
        "words.h",
    ],
    deps = [
        ":numbers",
        ":rng",
    ],
)

offcenter_library(
    name = "fork",
    srcs = ["fork.cc"],
    hdrs = ["fork.h"],
    linkopts = ["-pthread"],
    deps = [":error"],
)

offcenter_library(
    name = "parallel",
    srcs = ["parallel.cc"],
    hdrs = ["parallel.h"],
    linkopts = ["-pthread"],
    deps = [
        ":error",
        ":memory",
    ],
)

offcenter_library(
    name = "memory",
    srcs = ["memory.cc"],
    hdrs = [
        "flint_allocator.h",
        "memory.h",
    ],
    deps = [
        ":flint_release",
        ":fork",
        "//third_party:flint",
        "//third_party:gmp",
    ],
)

offcenter_library(
    name = "rounding_mode",
    hdrs = ["rounding_mode.h"],
)

offcenter_library(
    name = "tables",
    srcs = ["tables.cc"],
    hdrs = ["tables.h"],
    deps = [
        ":numbers",
        ":rng",
    ],
)
