load("//third_party:rules.bzl", "offcenter_library")

package(default_visibility = ["//:project"])

offcenter_library(
    name = "gadget",
    srcs = ["gadget.cc"],
    hdrs = [
        "gadget.h",
        "gadget_options.h",
    ],
    deps = [
        "//peikert:smoothing",
        "//peikert/gadget/ring:modulus",
    ],
)

offcenter_library(
    name = "digits",
    srcs = [
        "coarse_normal.cc",
        "digit_kernels.cc",
        "digit_steps.cc",
        "fast_digits.cc",
    ],
    hdrs = [
        "coarse_normal.h",
        "digit_kernels.h",
        "digit_steps.h",
        "fast_digits.h",
    ],
    deps = [
        ":gadget",
        "//peikert/ring:secret_array",
        "//sampler/core:fork",
        "//sampler/core:simd",
        "//sampler/dynamic",
    ],
)

offcenter_library(
    name = "coset",
    srcs = ["coset_sampler.cc"],
    hdrs = ["coset_sampler.h"],
    deps = [
        ":digits",
        "//peikert:pool",
        "//sampler/core:integer_vector",
    ],
)
