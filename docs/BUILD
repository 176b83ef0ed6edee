# The pages whose tables are checked.
exports_files(
    [
        "guide/prototypes.md",
        "reference/limits.md",
    ],
    visibility = ["//tests/catalogue:__pkg__"],
)
