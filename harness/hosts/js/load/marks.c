/* Keeps the marks of this process. */
#include "js/load/marks.h"

#include "kit/coverage.h"

typedef struct mark {
    source *source;
    int line;
    bool is_statement;
} mark;

static ao_text marks;

static int count_marks(void) {
    return (int)(marks.size / sizeof(mark));
}

static const mark *mark_numbered(int number) {
    return number > 0 && number <= count_marks() ? (const mark *)marks.bytes + number - 1 : NULL;
}

static void list_code(source *source) {
    for (int number = 1; number <= count_marks(); number++) {
        const mark *each = mark_numbered(number);
        if (each->source == source && each->is_statement) coverage_note_code(source, each->line);
    }
}

static source *source_at(const char *path) {
    source *found = source_find(path);
    if (found) return found;
    found = source_add(path, basename(path), strlen(basename(path)), list_code);
    found->is_library = is_package(path);
    return found;
}

bool is_package(const char *path) {
    return strstr(path, "node_modules/") || strstr(path, "share/nodejs/");
}

bool is_passed_over(const char *path) {
    return source_at(path)->is_library;
}

void pass_over(const char *path) {
    source_at(path)->is_library = true;
}

static int add_mark(ao_site site, bool is_statement) {
    ao_text_add_bytes(&marks, &(mark){source_at(site.file), site.line, is_statement}, sizeof(mark));
    return count_marks();
}

int mark_statement(ao_site site) {
    return add_mark(site, true);
}

int mark_of(ao_site site) {
    if (!site.file) return 0;
    const source *source = source_at(site.file);
    for (int number = 1; number <= count_marks(); number++)
        if (mark_numbered(number)->source == source && mark_numbered(number)->line == site.line)
            return number;
    return add_mark(site, false);
}

ao_site mark_site(int number) {
    const mark *found = mark_numbered(number);
    return found ? (ao_site){found->source->path, found->line} : (ao_site){0};
}

void mark_cover(int number, bool is_in_node) {
    const mark *found = mark_numbered(number);
    if (found) coverage_note_line(found->source, found->line, is_in_node);
}
