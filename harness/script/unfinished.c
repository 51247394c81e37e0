/* Scripts that are neither finished nor closed, and so never meet the final checks. */
#include "script/script.h"

#include <stdio.h>
#include <unistd.h>

static ao_script *open_scripts;

/* By now the model may be gone and `on_failure` has nowhere to jump to, so the run cannot be finished here.
 */
static void report_unfinished(void) {
    bool found = false;
    for (const ao_script *script = open_scripts; script; script = script->next) {
        if (script->has_finished || script->has_stopped || script->process != getpid()) continue;
        fprintf(stderr,
                "%s:%d: this script was never finished or closed, so its final checks were not made\n",
                script->opened.file, script->opened.line);
        found = true;
    }
    if (!found) return;
    fflush(NULL);
    _exit(EXIT_BAD_INPUT);
}

void script_watch(ao_script *script) {
    static bool is_registered;
    if (!is_registered) is_registered = !atexit(report_unfinished);
    script->process = getpid();
    script->next = open_scripts;
    open_scripts = script;
}

void script_forget(ao_script *script) {
    ao_script **link = &open_scripts;
    while (*link != script) link = &(*link)->next;
    *link = script->next;
}
