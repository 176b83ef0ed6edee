load("//third_party:rules.bzl", "offcenter_folder")

offcenter_folder(
    name = "quantile",
    apart = [
        "fine_step.cc",
        "narrow_step.cc",
        "series_step.cc",
    ],
    deps = ["//sampler/core"],
)
