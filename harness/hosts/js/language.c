/* What JavaScript adds to the command-line tool. */
#include "js/runtime/model.h"

static const ao_subcommand subcommands[] = {TEST_SUBCOMMAND, {0}};

const ao_language language_js = {.name = "JavaScript",
                                 .version = "QuickJS",
                                 .extensions = JS_EXTENSIONS,
                                 .variable = "ANYORDER_JS_FILE",
                                 .load = js_model_load,
                                 .subcommands = subcommands,
                                 .user = &js_test_runner};
