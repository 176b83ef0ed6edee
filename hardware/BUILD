filegroup(
    name = "simulation",
    srcs = ["__init__.py"] + glob(["simulation/*.py"]),
    visibility = ["//tests/hardware:__pkg__"],
)
