/* Stands in for the host in a build that lacks what it needs. */
#include <anyorder/tool.h>

static const ao_model *refuse(const char *path, ao_text *problem) {
    ao_text_format(
        problem,
        "%s: this anyorder was built without JavaScript, which needs QuickJS, esbuild, acorn and libmd; in "
        "anyorder's source folder, run: scripts/packages javascript && scripts/build",
        path);
    return NULL;
}

const ao_language language_js = {.name = "JavaScript",
                                 .version = "no JavaScript",
                                 .extensions = JS_EXTENSIONS,
                                 .variable = "ANYORDER_JS_FILE",
                                 .load = refuse,
                                 .subcommands = (const ao_subcommand[]){{0}}};
