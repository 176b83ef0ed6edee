load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "modulus",
    hdrs = ["modulus.h"],
    deps = [
        "//sampler/core:error",
        "//sampler/core:rng",
    ],
)

offcenter_library(
    name = "ring",
    srcs = [
        "inverse.cc",
        "matrix_product.cc",
        "modular_product.cc",
        "modular_ring.cc",
        "poly_matrix.cc",
    ],
    hdrs = [
        "inverse.h",
        "matrix_product.h",
        "modular_product.h",
        "modular_ring.h",
        "poly_matrix.h",
    ],
    deps = [
        ":modulus",
        "//peikert/ring:polynomial",
        "//peikert/ring:secret_array",
        "//peikert/ring:transform",
        "//sampler/core:fork",
        "//sampler/core:integer_vector",
        "//sampler/core:rounding_mode",
    ],
)
