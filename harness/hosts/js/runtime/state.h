/* An interpreter that can be reset, and the one way in and out of it.
 *
 * Any uncaught error, endless loop or misuse abandons the state by longjmp(), past every `catch`. That is
 * safe because nothing enters it again until its memory has been copied back.
 *
 * C never frees a value. It gives each new one to hold(), which frees it when the running call returns. */
#ifndef JS_STATE_H
#define JS_STATE_H

#include "js/quickjs_api.h"
#include "kit/arena.h"
#include "kit/ending.h"
#include "kit/memory.h"

#include <setjmp.h>

/* What the code is being run for. Each function of the API names those that it belongs in. */
typedef enum phase {
    IN_FILE = 1,
    IN_SETUP = 2,
    IN_NODE = 4, /* the function given to ao.addNode */
    IN_WORKLOAD = 8,
    IN_HANDLER = 16,
    IN_CHECK = 32, /* also `fields` and `ready` */
    IN_TEST = 64,
    IN_RUN = IN_HANDLER | IN_CHECK,
    IN_WORLD = IN_SETUP | IN_NODE | IN_WORKLOAD | IN_RUN,
    ANYWHERE = IN_FILE | IN_WORLD | IN_TEST
} phase;

/* What becomes of a call that acts on the world. */
typedef enum effects { EFFECTS_HAPPEN, EFFECTS_VANISH, EFFECTS_FAIL } effects;

typedef struct js_limits {
    int64_t memory_mb, instructions;
} js_limits;
extern js_limits the_js_limits;

/* What a run changes outside the arena. */
typedef struct js_progress {
    bool is_used, is_abandoned, has_probes;
    effects effects;
    int last_mark;
    JSValue watcher;           /* a function that each probe calls, or undefined */
    uint32_t tasks, encodings; /* that have begun; that are under way */
} js_progress;

typedef struct js_state {
    arena arena;
    JSContext *context;
    JSValue hooks;            /* the exports of library/boot.js */
    JSValue module;           /* of the model's bundle */
    JSValue set_probe, probe; /* the first sets $ao */
    JSValue error_class, object_prototype;
    phase phase;
    js_progress now;
    int64_t instructions_left;
    bool is_out_of_memory;
    jmp_buf *exit_point;
    const char *calling; /* the function of the API that is running */
    ao_text held, rejections, resumed_tasks;
    ending ending;
    struct js_world *world; /* NULL outside a world */
    struct js_node *node;   /* NULL unless it is a node's */
} js_state;

/* The one that was entered last, while its code runs. */
extern js_state *running_js;

/* It has no library yet. */
void js_open(js_state *js);
void js_close(js_state *js);
void js_save(js_state *js);
void js_restore(js_state *js);

typedef void js_work(js_state *js, void *argument);
/* Does the work, and then the promise jobs that it has left. False if the state is abandoned. */
bool js_try(js_state *js, phase phase, js_work *work, void *argument);
/* The same inside a world, whose run is ended if the work fails. */
bool js_run(js_state *js, phase phase, js_work *work, void *argument);
void js_finish_jobs(js_state *js);
/* Has each statement of the user's code say that it runs. */
void js_start_probes(js_state *js);

/* An exception ends the state. */
JSValue hold(js_state *js, JSValue value);
const char *hold_text(js_state *js, JSValue value, size_t *size);
/* Frees what has been held since `held.size` was that. */
void release_held(js_state *js, size_t size);
/* For a value that is got before the state is saved, and is needed in every run. */
JSValue js_keep(js_state *js, JSValue value);

JSValue js_call(js_state *js, JSValue function, int count, JSValue *arguments);
JSValue js_member(js_state *js, JSValue object, const char *name);
#define CALL_WITH(js, function, ...) \
    js_call(js, function, COUNT_OF(((JSValue[]){__VA_ARGS__})), (JSValue[]){__VA_ARGS__})
#define CALL_HOOK(js, name, ...) CALL_WITH(js, js_member(js, (js)->hooks, name), __VA_ARGS__)

/* Leaves the state, whose ending has been filled in. */
_Noreturn void js_abandon(js_state *js);
/* The model misused the host. */
_Noreturn void js_mistake(js_state *js, const char *format, ...) AO_PRINTF(2, 3);
_Noreturn void js_mistake_at(js_state *js, ao_site site, const char *format, ...) AO_PRINTF(3, 4);

#endif
