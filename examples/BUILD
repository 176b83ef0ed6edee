load("//third_party:rules.bzl", "offcenter_binary")

[offcenter_binary(
    name = name,
    srcs = [name + ".cc"],
    deps = ["//peikert/ntru"],
) for name in [
    "gpv_signature",
    "ibe",
]]

offcenter_binary(
    name = "klein",
    srcs = ["klein.cc"],
    deps = ["//sampler/dynamic"],
)

# Each example checks its own claims and exits with 1 if one fails. The argument is its seed.
[sh_test(
    name = name + "_test",
    srcs = [name],
    args = ["1"],
) for name in [
    "gpv_signature",
    "ibe",
    "klein",
]]
