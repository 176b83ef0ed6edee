# The pages whose code is compiled and run, or whose tables are checked.
exports_files(
    [
        "reference/cpp.md",
        "guide/prototypes.md",
        "guide/tutorial.md",
    ],
    visibility = [
        "//tests/catalogue:__pkg__",
        "//tests/docs:__pkg__",
    ],
)
