/* Enters and leaves states, and turns errors, endless loops and runaway memory into endings. */
#include "js/runtime/state.h"

#include "js/load/marks.h"
#include "js/runtime/memory.h"
#include "js/runtime/place.h"
#include "kit/coverage.h"

#include <inttypes.h>
#include <stdarg.h>

/* QuickJS counts calls and jumps, and interrupts after so many. */
enum { INSTRUCTIONS_PER_INTERRUPT = 10000, STACK_SIZE = 3 << 20, GARBAGE_ALLOWED = 4 << 20 };

typedef struct held {
    JSValue value;
    const char *text;
} held;

typedef struct rejection {
    JSValue promise, reason;
} rejection;

js_limits the_js_limits = {.memory_mb = 256, .instructions = 20000000};
js_state *running_js;

void js_abandon(js_state *js) {
    js->now.is_abandoned = true;
    _longjmp(*js->exit_point, 1);
}

void js_mistake(js_state *js, const char *format, ...) {
    va_list arguments;
    ao_site site = js_caller(js);
    va_start(arguments, format);
    ao_text_vformat(ending_begin(&js->ending, AO_MISTAKE, NULL, site), format, arguments);
    va_end(arguments);
    js_abandon(js);
}

void js_mistake_at(js_state *js, ao_site site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ao_text_vformat(ending_begin(&js->ending, AO_MISTAKE, NULL, site), format, arguments);
    va_end(arguments);
    js_abandon(js);
}

/* `stack` may be NULL. */
static void check_memory(js_state *js, const char *stack) {
    if (!js->is_out_of_memory) return;
    ao_site site = stack ? js_site_of_stack(stack) : mark_site(js->now.last_mark);
    ao_text_format(ending_begin(&js->ending, AO_DIED, "out-of-memory", site),
                   "JavaScript needs more than %" PRId64
                   " MiB; if that is right, raise the model's maxMemoryMb",
                   the_js_limits.memory_mb);
    if (stack) js_add_frames(&js->ending, stack);
    js_abandon(js);
}

static _Noreturn void end_with_error(js_state *js, JSValue error, const char *kind) {
    JSValue trace = JS_IsError(js->context, error) ? JS_GetPropertyStr(js->context, error, "stack") : JS_NULL;
    const char *stack = JS_IsString(trace) ? JS_ToCString(js->context, trace) : NULL;
    check_memory(js, stack);
    ao_site site = stack ? js_site_of_stack(stack) : (ao_site){0};
    JSValue explain = JS_GetPropertyStr(js->context, js->hooks, "explainError");
    JSValue explained = JS_Call(js->context, explain, JS_UNDEFINED, 1, &error);
    bool is_explained = JS_IsObject(explained);
    const char *text =
        JS_ToCString(js->context, is_explained ? JS_GetPropertyStr(js->context, explained, "text") : error);
    bool is_mistake =
        is_explained && JS_ToBool(js->context, JS_GetPropertyStr(js->context, explained, "isMistake"));
    ao_text *message = is_mistake ? ending_begin(&js->ending, AO_MISTAKE, NULL, site)
                                  : ending_begin_error(&js->ending, site, "JavaScript");
    ao_text_format(message, "%s%.2000s", is_mistake ? "" : kind,
                   text ? text : "an error that cannot be shown");
    if (stack && !is_mistake) js_add_frames(&js->ending, stack);
    if (!site.file) js->ending.site = mark_site(js->now.last_mark);
    js_abandon(js);
}

JSValue hold(js_state *js, JSValue value) {
    if (JS_IsException(value)) end_with_error(js, JS_GetException(js->context), "");
    if (JS_VALUE_HAS_REF_COUNT(value)) ao_text_add_bytes(&js->held, &(held){.value = value}, sizeof(held));
    return value;
}

const char *hold_text(js_state *js, JSValue value, size_t *size) {
    const char *text = JS_ToCStringLen(js->context, size, value);
    if (!text) end_with_error(js, JS_GetException(js->context), "");
    ao_text_add_bytes(&js->held, &(held){JS_UNDEFINED, text}, sizeof(held));
    return text;
}

void release_held(js_state *js, size_t size) {
    while (js->held.size > size) {
        const held *last = (const held *)(js->held.bytes + (js->held.size -= sizeof *last));
        if (last->text) JS_FreeCString(js->context, last->text);
        JS_FreeValue(js->context, last->value);
    }
}

JSValue js_keep(js_state *js, JSValue value) {
    return JS_DupValue(js->context, value);
}

JSValue js_call(js_state *js, JSValue function, int count, JSValue *arguments) {
    return hold(js, JS_Call(js->context, function, JS_UNDEFINED, count, arguments));
}

JSValue js_member(js_state *js, JSValue object, const char *name) {
    return JS_IsObject(object) ? hold(js, JS_GetPropertyStr(js->context, object, name)) : JS_UNDEFINED;
}

static JSValue probe(JSContext *context, JSValue self, int count, JSValue *argument) {
    (void)self;
    js_state *js = JS_GetContextOpaque(context);
    int mark = JS_VALUE_GET_INT(argument[0]);
    js->now.last_mark = mark;
    mark_cover(mark, js->node);
    return JS_IsUndefined(js->now.watcher) ? JS_UNDEFINED
                                           : JS_Call(context, js->now.watcher, JS_UNDEFINED, count, argument);
}

void js_start_probes(js_state *js) {
    if (js->now.has_probes) return;
    js->now.has_probes = true;
    JS_Call(js->context, js->set_probe, JS_UNDEFINED, 1, &js->probe);
}

/* The interpreter knows a loop's line only while it calls something, so the last rounds have probes. */
static int interrupt(JSRuntime *runtime, void *state) {
    (void)runtime;
    js_state *js = state;
    check_memory(js, NULL);
    js->instructions_left -= INSTRUCTIONS_PER_INTERRUPT;
    if (js->instructions_left <= 0) js_start_probes(js);
    if (js->instructions_left >= -INSTRUCTIONS_PER_INTERRUPT) return false;
    ao_site site = mark_site(js->now.last_mark);
    const char *stack = js_stack(js);
    ao_text_format(
        ending_begin(&js->ending, AO_HUNG, "endless-loop", site.file ? site : js_site_of_stack(stack)),
        "JavaScript made %" PRId64 " calls and jumps in one handler; if that is right, raise the "
        "model's maxInstructions",
        the_js_limits.instructions);
    js_abandon(js);
}

static void track_rejection(JSContext *context, JSValue promise, JSValue reason, int is_handled,
                            void *state) {
    ao_text *list = &((js_state *)state)->rejections;
    if (!is_handled) {
        rejection added = {JS_DupValue(context, promise), JS_DupValue(context, reason)};
        ao_text_add_bytes(list, &added, sizeof added);
        return;
    }
    for (size_t at = 0; at < list->size; at += sizeof(rejection)) {
        rejection *each = (rejection *)(list->bytes + at), found = *each;
        if (JS_VALUE_GET_PTR(found.promise) != JS_VALUE_GET_PTR(promise)) continue;
        memmove(each, each + 1, (list->size -= sizeof *each) - at);
        JS_FreeValue(context, found.promise);
        JS_FreeValue(context, found.reason);
        return;
    }
}

/* As in Node, a rejection has until the jobs are done to get a handler. */
void js_finish_jobs(js_state *js) {
    JSContext *failed;
    for (int done; (done = JS_ExecutePendingJob(JS_GetRuntime(js->context), &failed));)
        if (done < 0) end_with_error(js, JS_GetException(js->context), "");
    if (js->rejections.size)
        end_with_error(js, ((const rejection *)js->rejections.bytes)->reason, "unhandled rejection: ");
}

static JSValue evaluate(js_state *js, const char *text) {
    return JS_Eval(js->context, text, strlen(text), "anyorder:state", 0);
}

void js_open(js_state *js) {
    JSRuntime *runtime = js_new_runtime(js);
    JS_SetMaxStackSize(runtime, STACK_SIZE);
    js->context = must_have(JS_NewContext(runtime));
    JS_SetContextOpaque(js->context, js);
    JS_SetInterruptHandler(runtime, interrupt, js);
    JS_SetHostPromiseRejectionTracker(runtime, track_rejection, js);
    js->instructions_left = the_js_limits.instructions;
    js->now = (js_progress){.watcher = JS_UNDEFINED};
    js->hooks = js->module = JS_UNDEFINED;
    js->set_probe = evaluate(js, "let $ao; probe => { $ao = probe; }");
    js->probe = JS_NewCFunction(js->context, probe, "probe", 1);
    js->error_class = evaluate(js, "Error");
    js->object_prototype = evaluate(js, "Object.prototype");
}

void js_close(js_state *js) {
    js_close_memory(js);
    ao_text_free(&js->held);
    ao_text_free(&js->rejections);
    ao_text_free(&js->resumed_tasks);
    ao_text_free(&js->ending.message);
}

void js_save(js_state *js) {
    if (js->now.is_abandoned) return;
    JSRuntime *runtime = JS_GetRuntime(js->context);
    JS_Call(js->context, js->set_probe, JS_UNDEFINED, 0, NULL);
    JS_RunGC(runtime);
    JSMemoryUsage usage;
    JS_ComputeMemoryUsage(runtime, &usage);
    JS_SetGCThreshold(runtime, (size_t)usage.malloc_size + GARBAGE_ALLOWED);
    arena_save(&js->arena);
    js->now = (js_progress){.watcher = JS_UNDEFINED};
}

void js_restore(js_state *js) {
    if (!js->now.is_used || !js->arena.saved_size) return;
    js_restore_memory(js);
    js->held.size = js->rejections.size = 0;
    js->now = (js_progress){.watcher = JS_UNDEFINED};
}

static void enter(js_state *js) {
    JS_UpdateStackTop(JS_GetRuntime(js->context));
    js->instructions_left = the_js_limits.instructions;
    js->resumed_tasks.size = 0;
    js->now.last_mark = 0;
    if (!js->now.is_used && (coverage_is_wanted() || ao_tracing())) js_start_probes(js);
    js->now.is_used = true;
}

bool js_try(js_state *js, phase phase, js_work *work, void *argument) {
    if (js->now.is_abandoned) return false;
    jmp_buf exit_point, *outer_exit_point = js->exit_point;
    enum phase outer_phase = js->phase;
    js_state *outer = running_js;
    running_js = js;
    size_t held = js->held.size;
    js->exit_point = &exit_point;
    js->phase = phase;
    if (!_setjmp(exit_point)) {
        if (!outer_exit_point) enter(js);
        work(js, argument);
        if (!outer_exit_point) js_finish_jobs(js);
        check_memory(js, NULL);
        release_held(js, held);
    }
    running_js = outer;
    js->exit_point = outer_exit_point;
    js->phase = outer_phase;
    /* Its world may not run again for long, and each scenario has one. */
    if (js->is_out_of_memory && js->arena.saved_size && !outer_exit_point) js_restore_memory(js);
    return !js->now.is_abandoned;
}

bool js_run(js_state *js, phase phase, js_work *work, void *argument) {
    if (js->now.is_abandoned) return false;
    if (js_try(js, phase, work, argument)) return true;
    ending_end_run(&js->ending, (ao_site){0});
    return false;
}
