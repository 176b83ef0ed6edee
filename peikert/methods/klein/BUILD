load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "leaf",
    srcs = [
        "leaf.cc",
        "wide_quantiles.cc",
    ],
    hdrs = [
        "digits.h",
        "leaf.h",
        "pair_width.h",
        "wide_quantiles.h",
    ],
    deps = [
        "//sampler/core:fork",
        "//sampler/core:rng",
        "//sampler/dynamic:exact_step",
        "//sampler/dynamic:fine_step",
        "//sampler/dynamic:sum_step",
        "//sampler/gaussian:cdf",
    ],
)

offcenter_library(
    name = "ball_route",
    srcs = [
        "ball_factors.cc",
        "ball_route.cc",
        "widths.cc",
    ],
    hdrs = [
        "ball_factors.h",
        "ball_route.h",
        "widths.h",
    ],
    deps = [
        ":leaf",
        "//peikert/methods:method",
        "//peikert/plain:flint_matrix",
        "//peikert/ring:ball_transform",
        "//peikert/ring:secret_array",
    ],
)

offcenter_library(
    name = "kernels",
    srcs = [
        "coarse_offsets.cc",
        "offsets.cc",
        "pair_matrix.cc",
        "ring_kernels.cc",
    ],
    hdrs = [
        "arithmetic.h",
        "coarse_offsets.h",
        "lanes-inl.h",
        "offsets.h",
        "pair_matrix.h",
        "ring_kernels.h",
    ],
    deps = [
        ":leaf",
        "//peikert/ring:secret_array",
        "//sampler/core:simd",
        "//sampler/dynamic:series_step",
        "//third_party:highway",
    ],
)

offcenter_library(
    name = "fast_routes",
    srcs = [
        "dense_factors.cc",
        "dense_route.cc",
        "fast_route.cc",
        "gram_schmidt.cc",
        "ring_factors.cc",
        "ring_route.cc",
    ],
    hdrs = [
        "dense_factors.h",
        "dense_route.h",
        "fast_route.h",
        "gram_schmidt.h",
        "ring_factors.h",
        "ring_route.h",
    ],
    deps = [
        ":ball_route",
        ":kernels",
        "//peikert:pool",
    ],
)

offcenter_library(
    name = "klein",
    srcs = [
        "klein.cc",
        "saved.cc",
        "set_up.cc",
    ],
    hdrs = [
        "klein.h",
        "saved.h",
        "set_up.h",
    ],
    deps = [
        ":fast_routes",
        "//sampler/core:fork",
    ],
)
