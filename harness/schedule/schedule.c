/* Building and copying contexts and schedules. */
#include "schedule/schedule.h"

#include "base/wide_json.h"

#include <string.h>

void time_print(text *out, int64_t at_us) {
    text_add(out, at_us == AT_END ? "end" : at_us >= AO_AFTER_HEAL ? "heal+" : "");
    if (at_us != AT_END) text_add_duration(out, at_us % AO_AFTER_HEAL);
}

const char *command_window_flaw(const command *command) {
    if (!command->has_window) return NULL;
    if (command->at_us >= AO_AFTER_HEAL) return "a command for after the heal cannot have a window";
    if (command->window.earliest_us < 0 || command->window.latest_us > MAX_TIME_US)
        return "a command's window must be from 0 to 1000000000s";
    bool is_within =
        command->window.earliest_us <= command->at_us && command->at_us <= command->window.latest_us;
    return is_within
               ? NULL
               : "a command's window must include its own time: both its ends count from the run's start";
}

bool stored_is_text(const stored *stored) {
    return strnlen(stored->value, stored->size + 1) == stored->size && string_is_printable(stored->value);
}

void context_set(context *context, const char *key, const char *value) {
    setting added = {name_of(key), arena_text(&context->arena, value)};
    for (size_t at = 0; at < context->settings.count; at++)
        if (context->settings.items[at].key == added.key) vector_remove(context->settings, at);
    if (!*value) return;
    vector_push(context->settings, added);
    setting *all = context->settings.items;
    for (size_t at = context->settings.count - 1; at && strcmp(name_text(all[at - 1].key), key) > 0; at--) {
        all[at] = all[at - 1];
        all[at - 1] = added;
    }
}

bool context_set_all(context *context, const char *settings, problem *problem) {
    char *rest = arena_text(&context->arena, settings);
    for (char *setting = strsep(&rest, ";"); setting; setting = strsep(&rest, ";")) {
        setting += strspn(setting, " ");
        char *value = strchr(setting, '=');
        if (*setting && !value) return problem_set(problem, "\"%s\" is not of the form KEY=VALUE", setting);
        if (!value) continue;
        *value = 0;
        context_set(context, setting, value + 1);
    }
    return true;
}

const char *context_setting(const context *context, name_id key) {
    FOR_EACH(setting, context->settings)
        if (setting->key == key) return setting->value;
    return NULL;
}

static void flatten_arguments(arena *arena, command *command, json_t *json) {
    argument *next = arena_take(arena, json_object_size(json) * sizeof *next);
    command->arguments = next;
    command->argument_count = json_object_size(json);
    const char *name;
    json_t *value;
    json_object_foreach(json, name, value) {
        bool is_text = !json_is_wide(value) && !json_has_nul(value);
        *next++ = (argument){.name = name_of(name),
                             .type = json_is_wide(value) ? JSON_INTEGER : json_typeof(value),
                             .number = json_is_true(value) ? 1 : (int64_t)json_bits(value),
                             .text = arena_text(arena, is_text ? json_string_value(value) : NULL)};
    }
}

void context_add_command(context *context, command command, json_t *json) {
    text canonical = {0};
    if (json) text_add_json(&canonical, json, 0);
    if (!json && command.type) text_add(&canonical, "{}");
    command.json = arena_text(&context->arena, canonical.bytes);
    command.json_size = canonical.size;
    text_free(&canonical);
    if (json && command.type) flatten_arguments(&context->arena, &command, json);
    context->has_windows |= command.has_window;
    vector_push(context->commands, command);
}

void context_add_stored(context *context, stored stored) {
    stored.key = arena_text(&context->arena, stored.key);
    stored.value = arena_copy(&context->arena, stored.value, stored.size);
    vector_push(context->snapshot, stored);
}

static int by_time_then_place(const void *first, const void *second) {
    const command *a = *(const command *const *)first, *b = *(const command *const *)second;
    if (a->at_us != b->at_us) return a->at_us < b->at_us ? -1 : 1;
    return (a > b) - (a < b);
}

void context_sort(context *context) {
    commands *all = &context->commands;
    size_t ordered = 1;
    while (ordered < all->count && all->items[ordered - 1].at_us <= all->items[ordered].at_us) ordered++;
    if (ordered >= all->count) return;
    VECTOR(const command *) order = {0};
    vector_reserve(order, all->count);
    FOR_EACH(command, *all) vector_push(order, command);
    qsort(order.items, order.count, sizeof(const command *), by_time_then_place);
    commands sorted = {0};
    FOR_EACH(command, order) vector_push(sorted, **command);
    vector_free(order);
    vector_free(*all);
    *all = sorted;
}

void context_copy_command(context *context, const command *original) {
    arena *arena = &context->arena;
    command command = *original;
    argument *arguments = arena_copy(arena, command.arguments, command.argument_count * sizeof *arguments);
    for (size_t at = 0; at < command.argument_count; at++)
        arguments[at].text = arena_text(arena, arguments[at].text);
    command.arguments = arguments;
    command.json = arena_text(arena, command.json);
    context->has_windows |= command.has_window;
    vector_push(context->commands, command);
}

void context_copy(context *to, const context *from) {
    context_empty(to);
    to->file = from->file;
    to->model = from->model;
    to->scenario = from->scenario;
    to->rules = from->rules;
    to->rules_hash = from->rules_hash;
    to->workload = from->workload;
    to->own_commands = from->own_commands;
    FOR_EACH(setting, from->settings) context_set(to, name_text(setting->key), setting->value);
    FOR_EACH(command, from->commands) context_copy_command(to, command);
    FOR_EACH(stored, from->snapshot) context_add_stored(to, *stored);
}

void context_empty(context *context) {
    context->model = context->scenario = context->rules = 0;
    context->file = NULL;
    context->workload = context->rules_hash = 0;
    context->clock = (log_clock){0};
    context->own_commands = context->has_windows = context->has_other_rules = false;
    context->settings.count = context->commands.count = context->snapshot.count = 0;
    arena_empty(&context->arena);
}

void context_free(context *context) {
    vector_free(context->settings);
    vector_free(context->commands);
    vector_free(context->snapshot);
    arena_free(&context->arena);
    context_empty(context);
}

void schedule_copy(schedule *to, const schedule *from) {
    context_copy(&to->context, &from->context);
    vector_copy(to->faults, from->faults);
    to->expect = from->expect;
    text_cut(&to->comments, 0);
    text_add(&to->comments, text_string(&from->comments));
}

void schedule_free(schedule *schedule) {
    context_free(&schedule->context);
    vector_free(schedule->faults);
    text_free(&schedule->comments);
    schedule->expect = (expectation){0};
}
