/* Reads and writes command logs. */
#include "schedule/log.h"

#include "base/file.h"
#include "base/nearest.h"
#include "base/wide_json.h"
#include "schedule/app_log.h"
#include "schedule/scanner.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

typedef struct reader {
    context *context;
    ao_site site;
    problem *problem;
} reader;

typedef enum line_kind { LINE_HEADER = 1, LINE_COMMAND = 2, LINE_STORED = 4 } line_kind;

static const struct known_key {
    const char *name;
    unsigned lines; /* the kinds that may have it */
} known[] = {{"node", LINE_COMMAND | LINE_STORED},
             {"time", LINE_COMMAND},
             {"time_us", LINE_COMMAND},
             {"type", LINE_COMMAND},
             {"earliest_us", LINE_COMMAND},
             {"latest_us", LINE_COMMAND},
             {"arguments", LINE_COMMAND},
             {"fields", LINE_COMMAND},
             {"digest", LINE_COMMAND},
             {"key", LINE_STORED},
             {"text", LINE_STORED},
             {"hex", LINE_STORED},
             {"model", LINE_HEADER},
             {"rules", LINE_HEADER},
             {"scenario", LINE_HEADER},
             {"workload", LINE_HEADER},
             {"set", LINE_HEADER},
             {"start", LINE_HEADER}};

static bool add_known_key(reader *reader, json_t *tidy, const char *key, json_t *value) {
    nearest nearest = {.wrong = key};
    for (size_t at = 0; at < COUNT_OF(known); at++) {
        if (strcasecmp(known[at].name, key) != 0) continue;
        if (json_object_get(tidy, known[at].name))
            return problem_set(reader->problem, "the key \"%s\" is there twice", known[at].name);
        if (json_is_wide(value) && strcmp(known[at].name, "workload") != 0)
            return problem_set(reader->problem, "\"%s\" cannot be so large a number", known[at].name);
        if (json_has_nul(value) && strcmp(known[at].name, "text") != 0)
            return problem_set(reader->problem, "\"%s\" cannot hold \\u0000", known[at].name);
        if (json_object_set(tidy, known[at].name, value)) fatal("out of memory");
        return true;
    }
    for (size_t at = 0; at < COUNT_OF(known); at++) nearest_offer(&nearest, known[at].name);
    return problem_set(reader->problem, "unknown key \"%.60s\"%s (a key that starts with \"_\" is ignored)",
                       key, nearest_hint(&nearest));
}

/* Gives the keys their proper letter case. A key that starts with "_" is the user's own. */
static json_t *with_known_keys(reader *reader, json_t *line) {
    json_t *tidy = memory_checked(json_object()), *value;
    const char *key;
    json_object_foreach(line, key, value) {
        if (*key == '_' || json_is_null(value) || add_known_key(reader, tidy, key, value)) continue;
        json_decref(tidy);
        return NULL;
    }
    return tidy;
}

static bool read_name(reader *reader, const json_t *line, const char *key, name_id *name) {
    const char *value = json_string_value(json_object_get(line, key));
    *name = value && strlen(value) <= MAX_NAME_SIZE ? name_of(value) : 0;
    return name_is_valid(*name) ||
           problem_set(reader->problem, "\"%s\" must be a name: printable text of 1 to %d bytes", key,
                       MAX_NAME_SIZE);
}

/* An RFC 3339 time such as 2026-03-01T12:00:00.250+08:00. */
static bool parse_timestamp(const char *stamp, int64_t *clock_us, bool *has_zone) {
    struct tm parts = {0};
    const char *rest = strptime(stamp, "%Y-%m-%d", &parts);
    rest = rest && *rest && strchr("Tt ", *rest) ? strptime(rest + 1, "%H:%M:%S", &parts) : NULL;
    if (!rest) return false;
    int64_t fraction_us = 0, scale = 100000;
    if (*rest == '.' || *rest == ',')
        for (rest++; *rest >= '0' && *rest <= '9'; rest++, scale /= 10) fraction_us += (*rest - '0') * scale;
    *has_zone = *rest;
    if (*rest) rest = strptime(*rest == 'z' ? "Z" : rest, "%z", &parts);
    struct tm date = {.tm_year = parts.tm_year, .tm_mon = parts.tm_mon, .tm_mday = parts.tm_mday};
    int64_t midnight = timegm(&date); /* which would make February 30 a day in March */
    *clock_us =
        AO_SECONDS(midnight + parts.tm_hour * 3600L + parts.tm_min * 60L + parts.tm_sec - parts.tm_gmtoff) +
        fraction_us;
    return rest && !*rest && date.tm_mon == parts.tm_mon;
}

/* The first timestamp is time 0. */
static bool read_timestamp(reader *reader, const char *stamp, int64_t *at_us) {
    log_clock *clock = &reader->context->clock;
    bool has_zone;
    if (!parse_timestamp(stamp, at_us, &has_zone))
        return problem_set(reader->problem, "\"%.60s\" is not a timestamp such as 2026-03-01T12:00:00.250Z",
                           stamp);
    if (!clock->is_set) *clock = (log_clock){true, has_zone, *at_us};
    *at_us -= clock->origin_us;
    return has_zone == clock->has_zone ||
           problem_set(reader->problem,
                       "\"%.60s\" has %s time zone, unlike the first timestamp; give all a zone, or none",
                       stamp, has_zone ? "a" : "no");
}

static bool read_start(reader *reader, const json_t *start) {
    int64_t at_us;
    if (!json_is_string(start))
        return problem_set(reader->problem, "\"start\" must be a timestamp such as 2026-03-01T12:00:00Z");
    return read_timestamp(reader, json_string_value(start), &at_us) &&
           (!at_us || problem_set(reader->problem, "an earlier timestamp or \"start\" has set time 0; keep "
                                                   "one \"start\", before all timestamps"));
}

static bool read_time(reader *reader, const json_t *line, int64_t *at_us) {
    const json_t *time = json_object_get(line, "time"), *exact = json_object_get(line, "time_us");
    if (!time == !exact) return problem_set(reader->problem, "a line needs one of \"time\" and \"time_us\"");
    *at_us = json_integer_value(exact);
    if (exact)
        return (json_is_integer(exact) && *at_us >= 0 && *at_us <= MAX_TIME_US) ||
               problem_set(reader->problem,
                           "\"time_us\" must be whole microseconds since the start, from 0 to %" PRId64,
                           MAX_TIME_US);
    if (!json_is_string(time))
        return problem_set(reader->problem, "\"time\" must be text with a unit, such as \"1.5s\", or a "
                                            "timestamp; for a bare number use \"time_us\"");
    scanner scanner = {json_string_value(time), reader->problem};
    if (!strchr(scanner.at, ':')) return scan_time(&scanner, at_us) && scan_end(&scanner);
    if (!read_timestamp(reader, scanner.at, at_us)) return false;
    return (*at_us >= 0 && *at_us <= MAX_TIME_US) ||
           problem_set(reader->problem, "this is before the log's first timestamp, or decades after; sort "
                                        "the log, or give \"start\" in a header line");
}

static bool read_header(reader *reader, const json_t *line) {
    context *context = reader->context;
    const json_t *rules = json_object_get(line, "rules"), *workload = json_object_get(line, "workload"),
                 *start = json_object_get(line, "start");
    json_t *settings = json_object_get(line, "set"), *value;
    if (json_object_get(line, "model") && !read_name(reader, line, "model", &context->model)) return false;
    if (json_object_get(line, "scenario") && !read_name(reader, line, "scenario", &context->scenario))
        return false;
    if (rules && (json_integer_value(rules) < 1 || json_integer_value(rules) > UINT32_MAX))
        return problem_set(reader->problem, "\"rules\" must be an integer from 1 to %u", UINT32_MAX);
    if (workload && !json_is_integer(workload) && !json_is_wide(workload))
        return problem_set(reader->problem, "\"workload\" must be an integer");
    if (rules) context->rules = (unsigned)json_integer_value(rules);
    if (workload) context->workload = json_bits(workload);
    if (start && !read_start(reader, start)) return false;
    bool valid = !settings || json_is_object(settings);
    const char *key;
    json_object_foreach(settings, key, value) {
        valid = valid && json_is_string(value) && !json_is_wide(value) && !json_has_nul(value) &&
                name_is_valid(name_of(key));
        if (valid) context_set(context, key, json_string_value(value));
        if (context->settings.count > MAX_SETTINGS)
            return problem_set(reader->problem, "more than %d options are set", MAX_SETTINGS);
    }
    return valid ||
           problem_set(reader->problem, "\"set\" must be an object of options and their values as text");
}

static bool read_stored(reader *reader, const json_t *line, name_id node) {
    const char *key = json_string_value(json_object_get(line, "key")),
               *plain = json_string_value(json_object_get(line, "text"));
    scanner hex = {json_string_value(json_object_get(line, "hex")), reader->problem};
    if (!key || !plain == !hex.at)
        return problem_set(reader->problem,
                           "a stored key needs \"key\", and one of \"text\" and \"hex\", as text");
    text value = {0};
    if (plain) text_add_bytes(&value, plain, json_string_length(json_object_get(line, "text")));
    bool valid = plain || (scan_hex(&hex, &value) && scan_end(&hex));
    if (valid)
        context_add_stored(reader->context,
                           (stored){node, key, text_string(&value), value.size, reader->site});
    text_free(&value);
    return valid;
}

static bool read_window(reader *reader, const json_t *line, command *command) {
    const json_t *earliest = json_object_get(line, "earliest_us"),
                 *latest = json_object_get(line, "latest_us");
    if ((earliest && !json_is_integer(earliest)) || (latest && !json_is_integer(latest)))
        return problem_set(reader->problem,
                           "\"earliest_us\" and \"latest_us\" must be whole microseconds since the start");
    command->has_window = earliest || latest;
    command->window = (ao_window){earliest ? json_integer_value(earliest) : command->at_us,
                                  latest ? json_integer_value(latest) : command->at_us};
    return !command_window_flaw(command) || problem_set(reader->problem, "%s", command_window_flaw(command));
}

static bool read_command(reader *reader, const json_t *line, name_id node) {
    json_t *arguments = json_object_get(line, "arguments"), *fields = json_object_get(line, "fields");
    const json_t *digest = json_object_get(line, "digest");
    command command = {.node = node, .site = reader->site, .is_from_file = true}, checkpoint;
    if (!read_time(reader, line, &command.at_us)) return false;
    checkpoint = command;
    if (!read_window(reader, line, &command)) return false;
    if ((arguments && !json_is_object(arguments)) || (fields && !json_is_object(fields)))
        return problem_set(reader->problem, "\"arguments\" and \"fields\" must be objects");
    scanner hex = {json_is_string(digest) ? json_string_value(digest) : "", reader->problem};
    if (digest && !(scan_digest(&hex, &checkpoint.digest) && scan_end(&hex))) return false;
    if (json_object_get(line, "type") || arguments || command.has_window || (!fields && !digest)) {
        if (!read_name(reader, line, "type", &command.type)) return false;
        if (command.at_us == AT_END)
            return problem_set(reader->problem, "only a checkpoint can be at the end");
        context_add_command(reader->context, command, arguments);
    }
    if (fields) context_add_command(reader->context, checkpoint, fields);
    if (digest) context_add_command(reader->context, checkpoint, NULL);
    return true;
}

/* The kinds of line that have all of its keys. A key of another kind would be ignored without a word. */
static unsigned possible_kinds(reader *reader, const json_t *line) {
    unsigned kinds = LINE_HEADER | LINE_COMMAND | LINE_STORED;
    const char *deciding = NULL;
    for (const struct known_key *key = known; kinds && key < known + COUNT_OF(known); key++) {
        if (!json_object_get(line, key->name)) continue;
        if (!(kinds & key->lines))
            problem_write(reader->problem,
                          "\"%s\" and \"%s\" cannot be on one line (a key that starts with \"_\" is ignored)",
                          deciding, key->name);
        if (kinds & ~key->lines) deciding = key->name;
        kinds &= key->lines;
    }
    return kinds;
}

static bool read_object(reader *reader, const json_t *line) {
    unsigned kinds = possible_kinds(reader, line);
    if (kinds & LINE_HEADER) return read_header(reader, line);
    name_id node;
    return kinds && read_name(reader, line, "node", &node) &&
           (kinds == LINE_STORED ? read_stored : read_command)(reader, line, node);
}

static bool read_line(reader *reader, const char *line) {
    scanner scanner = {after_byte_order_mark(line), reader->problem}; /* where two files were joined */
    if (scanner_is_done(&scanner)) return true;
    json_t *object;
    if (!scan_object(&scanner, &object)) return false;
    json_t *tidy = scan_end(&scanner) ? with_known_keys(reader, object) : NULL;
    bool read = tidy && read_object(reader, tidy);
    json_decref(tidy);
    json_decref(object);
    return read;
}

bool log_parse(context *context, text *content, const char *path, problem *problem) {
    reader reader = {.context = context, .site.file = name_text(name_of(path)), .problem = problem};
    char *rest = lines_start(content, path, problem);
    if (!rest) return false;
    bool is_apps = app_log_is_likely(rest);
    if (is_apps && !app_log_parse(context, rest, path, problem)) return false;
    for (char *line; !is_apps && (line = line_next(&rest));) {
        reader.site.line++;
        if (!read_line(&reader, line))
            return problem_set(problem, "%s:%d: %s", path, reader.site.line, problem->text);
    }
    context->own_commands |= context->commands.count > 0;
    context_sort(context);
    return true;
}

static void print_line(text *out, json_t *line) {
    text_add_json(out, memory_checked(line), 0);
    text_add(out, "\n");
    json_decref(line);
}

void log_print_header(text *out, const context *context) {
    json_t *settings = context->settings.count ? json_object() : NULL;
    FOR_EACH(setting, context->settings)
        json_object_set_new(settings, name_text(setting->key), json_text(setting->value));
    print_line(out, json_pack("{s:s, s:I, s:s, s:o, s:o*}", "model", name_text(context->model), "rules",
                              (json_int_t)context->rules, "scenario", name_text(context->scenario),
                              "workload", json_unsigned(context->workload), "set", settings));
}

void log_print_stored(text *out, const stored *stored) {
    bool plain = stored_is_text(stored);
    text value = {0};
    (plain ? text_add_bytes : text_add_hex)(&value, stored->value, stored->size);
    print_line(out, json_pack("{s:s, s:o, s:s}", "node", name_text(stored->node), "key",
                              json_text(stored->key), plain ? "text" : "hex", text_string(&value)));
    text_free(&value);
}

void log_print_command(text *out, const command *command, json_t *fields) {
    text time = {0};
    time_print(&time, command->at_us);
    print_line(out,
               json_pack("{s:s, s:s, s:s*, s:o*, s:o*, s:o*, s:o*}", "time", time.bytes, "node",
                         name_text(command->node), "type", command->type ? name_text(command->type) : NULL,
                         "earliest_us",
                         command->has_window ? json_integer(command->window.earliest_us) : NULL, "latest_us",
                         command->has_window ? json_integer(command->window.latest_us) : NULL, "arguments",
                         command->argument_count ? json_parse(command->json, 0, &(json_error_t){0}) : NULL,
                         "fields", fields));
    text_free(&time);
}
