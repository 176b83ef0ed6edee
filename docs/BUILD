# The pages whose code is compiled and run.
exports_files(
    [
        "interface.md",
        "prototypes.md",
        "tutorial.md",
    ],
    visibility = ["//tests/docs:__pkg__"],
)
