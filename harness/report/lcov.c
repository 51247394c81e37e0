/* The totals of an lcov tracefile. */
#include "report/lcov.h"

#include "base/file.h"
#include "report/json.h"

enum { MISSED_COLUMNS = 40 };

static void add_one(json_t *file, const char *key) {
    json_put(file, key, json_integer(json_int_at(file, key) + 1));
}

json_t *lcov_summarize(text *content) {
    json_t *files = memory_checked(json_array()), *file = NULL;
    text place = {0};
    text_add(content, "");
    for (char *rest = content->bytes, *line; (line = line_next(&rest));) {
        if (string_starts(line, "SF:")) {
            text_cut(&place, 0);
            print_place(&place, line + 3, 0);
            json_append(files,
                        file = json_pack("{s:o, s:i, s:i, s:[]}", "file", json_text(text_string(&place)),
                                         "lines", 0, "covered", 0, "missed"));
        } else if (file && string_starts(line, "DA:")) {
            long number = strtol(line + 3, &line, 10);
            add_one(file, "lines");
            if (*line && strtoull(line + 1, NULL, 10))
                add_one(file, "covered");
            else
                json_append(json_object_get(file, "missed"), json_integer(number));
        }
    }
    text_free(&place);
    return files;
}

static void print_missed(text *out, const json_t *missed) {
    size_t start = out->size;
    for (size_t at = 0; at < json_array_size(missed) && out->size - start < MISSED_COLUMNS;) {
        long long first = json_integer_value(json_array_get(missed, at)), last = first;
        text_format(out, "%s%lld", at ? ", " : "   not run: ", first);
        while (json_integer_value(json_array_get(missed, ++at)) == last + 1) last++;
        if (last > first) text_format(out, "-%lld", last);
        if (at < json_array_size(missed) && out->size - start >= MISSED_COLUMNS) text_add(out, ", ...");
    }
}

static void print_row(text *out, const char *name, int64_t covered, int64_t lines) {
    text_format(out, "%5.1f%%  %5lld of %-5lld  %s", lines ? 100.0 * (double)covered / (double)lines : 100.0,
                (long long)covered, (long long)lines, name);
}

void lcov_print_table(text *out, const json_t *files) {
    int64_t covered = 0, lines = 0;
    size_t at;
    const json_t *file;
    json_array_foreach(files, at, file) {
        print_row(out, json_text_at(file, "file"), json_int_at(file, "covered"), json_int_at(file, "lines"));
        print_missed(out, json_object_get(file, "missed"));
        text_add(out, "\n");
        covered += json_int_at(file, "covered");
        lines += json_int_at(file, "lines");
    }
    print_row(out, "lines in all\n", covered, lines);
}
