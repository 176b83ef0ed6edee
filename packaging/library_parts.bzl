"""Takes a C++ library apart, so that it can be put together again for use outside Bazel."""

load("@offcenter_system//:cc.bzl", "CcLibraryInfo")

def _inputs(ctx):
    return ctx.attr.library[CcLibraryInfo].linking_context.linker_inputs.to_list()

def _objects_impl(ctx):
    libraries = [library for input in _inputs(ctx) for library in input.libraries]
    return [DefaultInfo(files = depset([file for library in libraries for file in library.pic_objects]))]

library_objects = rule(
    implementation = _objects_impl,
    doc = "The object files of a library and of all that it depends on.",
    attrs = {"library": attr.label(providers = [CcLibraryInfo])},
)

def _headers_impl(ctx):
    return [CcLibraryInfo(compilation_context = ctx.attr.library[CcLibraryInfo].compilation_context)]

library_headers = rule(
    implementation = _headers_impl,
    doc = "A library's headers, with nothing to link.",
    attrs = {"library": attr.label(providers = [CcLibraryInfo])},
)

def _description_impl(ctx):
    flags = depset([flag for input in _inputs(ctx) for flag in input.user_link_flags]).to_list()

    # The public headers include GMP's, which lie beside its library.
    includes = [flag[len("-L"):-len("lib")] + "include" for flag in flags if flag.startswith("-L")]
    out = ctx.actions.declare_file(ctx.file.template.basename[:-len(".in")])
    ctx.actions.expand_template(template = ctx.file.template, output = out, substitutions = {
        "@INCLUDE_FLAGS@": " ".join(["-I" + path for path in includes]),
        "@LINK_FLAGS@": " ".join(flags),
        "@VERSION@": ctx.attr.version,
    })
    return [DefaultInfo(files = depset([out]))]

library_description = rule(
    implementation = _description_impl,
    doc = "Fills in NAME.in with the flags that reach the system libraries under a library, giving NAME.",
    attrs = {
        "library": attr.label(providers = [CcLibraryInfo]),
        "template": attr.label(allow_single_file = [".in"]),
        "version": attr.string(),
    },
)
