/* Stands in for database.c in a build without SQLite. */
#include "js/api/functions.h"

JSValue js_database_reply(js_state *js, const ao_message *reply) {
    (void)js, (void)reply;
    return JS_UNDEFINED;
}

static JSValue refuse(js_state *js, JSValue *argument) {
    (void)argument;
    js_mistake(js, "this anyorder was built without SQLite, so it has no database node");
}

const js_function js_database_functions[] = {{"addDatabase", refuse, ANYWHERE}, {0}};
