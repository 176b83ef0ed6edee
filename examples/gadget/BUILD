load("//third_party:rules.bzl", "offcenter_binary")

offcenter_binary(
    name = "gpv_signature",
    srcs = ["gpv_signature.cc"],
    deps = ["//peikert/gadget"],
)

# It checks its own claims and exits with 1 if one fails. The argument is its seed. tests/python/run runs
# those in Python.
sh_test(
    name = "gpv_signature_test",
    srcs = ["gpv_signature"],
    args = ["1"],
)
