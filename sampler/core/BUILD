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
    ],
    deps = [
        ":error",
        "//third_party:flint",
        "//third_party:gmp",
    ],
)

offcenter_library(
    name = "rng",
    srcs = [
        "key.cc",
        "rng.cc",
        "salsa20.cc",
    ],
    hdrs = [
        "key.h",
        "rng.h",
        "salsa20.h",
    ],
    linkopts = ["-pthread"],
    deps = [
        ":error",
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
        "simd.h",
    ],
    deps = [
        ":error",
        "//third_party:highway",
    ],
)

offcenter_library(
    name = "integer_vector",
    srcs = ["integer_vector.cc"],
    hdrs = ["integer_vector.h"],
    deps = [":numbers"],
)

offcenter_library(
    name = "parallel",
    srcs = ["parallel.cc"],
    hdrs = ["parallel.h"],
    linkopts = ["-pthread"],
    deps = [":error"],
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
