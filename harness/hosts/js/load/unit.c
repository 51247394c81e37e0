/* Compiles scripts in an interpreter of its own, so that a node's memory holds only the bytecode. */
#include "js/load/unit.h"

#include "js/load/bundle.h"
#include "js/load/marks.h"
#include "js/quickjs_api.h"

#include <anyorder/host.h>

#define LIBRARY_PREFIX "anyorder:"

enum { COMPILER_STACK_SIZE = 2 << 20 };

typedef struct insertion {
    position at; /* in the script as it was */
    int size;
} insertion;

/* What a unit was made from. */
typedef struct origin {
    const char *path;
    char *text;
    const unit *unit;
    struct origin *next;
} origin;

static unit *units, *probed;
static origin *origins;
static bool keeps_text;

static JSContext *compiler(void) {
    static JSContext *context;
    if (!context) context = must_have(JS_NewContext(must_have(JS_NewRuntime())));
    JS_SetMaxStackSize(JS_GetRuntime(context), COMPILER_STACK_SIZE);
    JS_UpdateStackTop(JS_GetRuntime(context));
    return context;
}

static bool note_exception(const unit *unit, ao_text *problem) {
    JSContext *context = compiler();
    JSValue error = JS_GetException(context);
    int line = 0;
    JS_ToInt32(context, &line, JS_GetPropertyStr(context, error, "lineNumber"));
    ao_site site = unit->path ? (ao_site){unit->path, line}
                              : source_map_find(&unit->map, (position){line - 1, INT32_MAX});
    if (site.file) ao_text_format(problem, "%s:%d: ", site.file, site.line);
    ao_text_add(problem, JS_ToCString(context, error));
    return false;
}

static bool compile(unit *unit, const char *text, int flags, ao_text *problem) {
    JSContext *context = compiler();
    JS_SetStripInfo(JS_GetRuntime(context), keeps_text ? 0 : JS_STRIP_SOURCE);
    JSValue function = JS_Eval(context, text, strlen(text), unit->name, flags | JS_EVAL_FLAG_COMPILE_ONLY);
    if (JS_IsException(function)) return note_exception(unit, problem);
    size_t size;
    uint8_t *bytes = must_have(JS_WriteObject(context, &size, function, JS_WRITE_OBJ_BYTECODE));
    ao_text_add_bytes(&unit->bytecode, bytes, size);
    js_free(context, bytes);
    JS_FreeValue(context, function);
    return true;
}

static unit *add_unit(const char *name, const char *path) {
    unit *added = must_have(malloc(sizeof *added));
    *added = (unit){.name = ao_intern(name), .path = path, .next = units};
    return units = added;
}

const unit *unit_of_library(const char *name) {
    for (const unit *each = units; each; each = each->next)
        if (*each->name == *LIBRARY_PREFIX && !strcmp(each->name + strlen(LIBRARY_PREFIX), name)) return each;
    const library_file *file = library_files;
    while (file->name && strcmp(file->name, name) != 0) file++;
    if (!file->name) return NULL;
    ao_text text = {0}, problem = {0};
    ao_text_format(&text, LIBRARY_PREFIX "%s", name);
    unit *added = add_unit(text.bytes, ao_intern(text.bytes));
    ao_text_clear(&text);
    ao_text_format(&text, "(function (module, exports, require) {%s\n})", file->text);
    if (!compile(added, text.bytes, JS_EVAL_FLAG_STRICT, &problem)) {
        fprintf(stderr, "error: anyorder's own library does not compile: %s\n", problem.bytes);
        exit(2);
    }
    ao_text_free(&text);
    return added;
}

static ao_site site_in_original(const unit *unit, position place) {
    return unit->path ? (ao_site){unit->path, place.line + 1} : source_map_find(&unit->map, place);
}

/* The two functions that library/probes.js is given. */
static JSValue mark_at(JSContext *context, JSValue self, int count, JSValue *argument) {
    (void)self, (void)count;
    ao_site site =
        site_in_original(probed, (position){JS_VALUE_GET_INT(argument[0]), JS_VALUE_GET_INT(argument[1])});
    return JS_NewInt32(context, site.file && !is_package(site.file) ? mark_statement(site) : 0);
}

static JSValue note_insertion(JSContext *context, JSValue self, int count, JSValue *argument) {
    (void)context, (void)self, (void)count;
    insertion added = {{JS_VALUE_GET_INT(argument[0]), JS_VALUE_GET_INT(argument[1])},
                       JS_VALUE_GET_INT(argument[2])};
    ao_text_add_bytes(&probed->insertions, &added, sizeof added);
    return JS_UNDEFINED;
}

/* The exports of a file of the library that requires nothing. */
static JSValue load_tool(const char *name) {
    const ao_text *bytecode = &unit_of_library(name)->bytecode;
    JSContext *context = compiler();
    JSValue function = JS_EvalFunction(context, JS_ReadObject(context, (const uint8_t *)bytecode->bytes,
                                                              bytecode->size, JS_READ_OBJ_BYTECODE));
    JSValue argument[] = {JS_NewObject(context), JS_NewObject(context)};
    JS_Call(context, function, JS_UNDEFINED, COUNT_OF(argument), argument);
    return argument[1];
}

static JSValue list_own_files(JSContext *context, const source_map *map) {
    JSValue list = JS_NewArray(context);
    uint32_t count = 0;
    for (size_t at = 0; at < pointers_count(&map->names); at++) {
        const char *name = ((const char **)map->names.bytes)[at];
        if (!is_package(name)) JS_SetPropertyUint32(context, list, count++, JS_NewString(context, name));
    }
    return list;
}

static bool compile_with_probes(unit *unit, const char *ending, int flags, ao_text *problem) {
    static JSValue parser, add_probes;
    JSContext *context = compiler();
    if (!probed) {
        parser = load_tool("acorn");
        add_probes = JS_GetPropertyStr(context, load_tool("probes"), "addProbes");
    }
    probed = unit;
    JSValue argument[] = {JS_DupValue(context, parser), JS_NewString(context, unit->text.bytes),
                          unit->path ? JS_NULL : list_own_files(context, &unit->map),
                          JS_NewCFunction(context, mark_at, "markAt", 2),
                          JS_NewCFunction(context, note_insertion, "noteInsertion", 3)};
    JSValue result = JS_Call(context, add_probes, JS_UNDEFINED, COUNT_OF(argument), argument);
    for (size_t at = 0; at < COUNT_OF(argument); at++) JS_FreeValue(context, argument[at]);
    /* The interpreter reports a real mistake better. If it takes the code, the parser is too old for that. */
    bool has_probes = !JS_IsException(result);
    const char *refusal = has_probes ? NULL : JS_ToCString(context, JS_GetException(context));
    const char *with_probes = has_probes ? JS_ToCString(context, result) : NULL;
    ao_text whole = {0};
    ao_text_format(&whole, "%s%s", has_probes ? with_probes : unit->text.bytes, ending);
    JS_FreeCString(context, with_probes);
    JS_FreeValue(context, result);
    bool is_compiled = compile(unit, whole.bytes, flags, problem);
    ao_text_free(&whole);
    if (is_compiled && !has_probes)
        ao_text_format(problem, "the installed acorn cannot read the code; a later release may: %s", refusal);
    return is_compiled && has_probes;
}

static const unit *find_or_make(const char *path, const char *text, bool is_module, ao_text *problem) {
    static unsigned count;
    path = ao_intern(path);
    for (const origin *each = origins; each; each = each->next)
        if (each->path == path && !strcmp(each->text, text ? text : "")) return each->unit;
    char name[32];
    snprintf(name, sizeof name, "script-%u", ++count);
    unit *made = add_unit(name, is_module ? NULL : path);
    if (!is_module) ao_text_add(&made->text, text ? text : "");
    if (is_module && !bundle(path, text, &made->text, &made->map, problem)) return NULL;
    const char *ending = !is_module   ? ""
                         : keeps_text ? "\nmodule.evaluate = function () { return eval(arguments[0]); };\n})"
                                      : "\n})";
    if (!compile_with_probes(made, ending, is_module ? JS_EVAL_FLAG_STRICT : 0, problem)) return NULL;
    origin added = {path, must_have(strdup(text ? text : "")), made, origins};
    origins = memcpy(must_have(malloc(sizeof added)), &added, sizeof added);
    return made;
}

const unit *unit_of_module(const char *path, const char *text, ao_text *problem) {
    return find_or_make(path, text, true, problem);
}

const unit *unit_of_script(const char *path, const char *text, ao_text *problem) {
    return find_or_make(path, text, false, problem);
}

void units_keep_text(void) {
    keeps_text = true;
    for (origin *each = origins; each; each = each->next) each->path = NULL;
}

static position without_probes(const unit *unit, position place) {
    const insertion *all = (const insertion *)unit->insertions.bytes;
    size_t low = 0, count = unit->insertions.size / sizeof *all;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (all[middle].at.line < place.line)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && all[low].at.line == place.line && all[low].at.column < place.column; low++) {
        int into = place.column - all[low].at.column;
        place.column -= into < all[low].size ? into : all[low].size;
    }
    return place;
}

ao_site unit_locate(const char *name, size_t name_size, position place) {
    if (*name == *LIBRARY_PREFIX) return (ao_site){0};
    for (const unit *each = units; each; each = each->next)
        if (!strncmp(each->name, name, name_size) && !each->name[name_size])
            return site_in_original(each, without_probes(each, (position){place.line - 1, place.column - 1}));
    return (ao_site){0};
}
