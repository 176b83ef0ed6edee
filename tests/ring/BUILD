load("//third_party:rules.bzl", "offcenter_test")

offcenter_test(
    name = "dense_test",
    deps = [
        "//peikert/lattice",
        "//ring/dense",
        "//sampler/core",
    ],
)

offcenter_test(
    name = "transform_test",
    srcs = [
        "bounds_test.cc",
        "modular_ring_test.cc",
        "pair_balls_test.cc",
        "product_test.cc",
        "residue_test.cc",
        "transform_test.cc",
    ],
    deps = [
        "//ring",
        "//ring/doubles",
        "//ring/fourier",
        "//ring/limbs",
        "//sampler/core",
        "//tests/peikert:fixtures",
    ],
)
