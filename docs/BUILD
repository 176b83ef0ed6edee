# The pages whose code is compiled and run, or whose tables are checked.
exports_files(
    [
        "interface.md",
        "prototypes.md",
        "tutorial.md",
    ],
    visibility = [
        "//tests/catalogue:__pkg__",
        "//tests/docs:__pkg__",
    ],
)
