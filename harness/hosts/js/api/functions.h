/* The host's functions, by the file that has them. */
#ifndef JS_FUNCTIONS_H
#define JS_FUNCTIONS_H

#include "js/api/arguments.h"
#include "js/api/encoding.h"

/* Starts the payload of a timer, which a command's JSON never does. */
enum { TIMER_MARK = '@' };

/* Of the module "anyorder". */
extern const js_function js_node_functions[], js_setup_functions[], js_handler_functions[],
    js_check_functions[], js_history_functions[], js_program_functions[], js_database_functions[];
/* For the library alone; library/host.d.ts describes them. */
extern const js_function js_host_functions[], js_byte_functions[], js_socket_functions[],
    js_script_functions[];

JSValue js_fields_of_node(js_state *js);
JSValue js_database_reply(js_state *js, const ao_message *reply);
/* The JSON of a command's arguments. */
const char *js_command_arguments(js_state *js, JSValue arguments);

#endif
