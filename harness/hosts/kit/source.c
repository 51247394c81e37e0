/* Finds and reads the model's files, and keeps each one's bytecode for the life of the process. */
#include "kit/source.h"

#include "kit/value.h"

#include <anyorder/host.h>
#include <errno.h>
#include <search.h>

static const char *model_file = "";
static source *first, **last = &first;
static void *by_path;

void source_set_model_file(const char *path) {
    model_file = ao_intern(path);
}

const char *source_model_file(void) {
    return model_file;
}

const char *source_resolve(const char *path) {
    static ao_text resolved;
    while (!strncmp(path, "./", 2)) path += 2;
    ao_text_clear(&resolved);
    if (*path != '/') ao_text_add_bytes(&resolved, model_file, (size_t)(basename(model_file) - model_file));
    ao_text_add(&resolved, path);
    return ao_intern(resolved.bytes);
}

const ao_text *source_read(const char *path) {
    static ao_text content;
    FILE *file = fopen(path, "rb");
    if (!file) return NULL;
    ao_text_clear(&content);
    char block[1 << 14];
    for (size_t size; content.size <= MAX_FILE_SIZE && (size = fread(block, 1, sizeof block, file));)
        ao_text_add_bytes(&content, block, size);
    int error = ferror(file) ? errno : content.size > MAX_FILE_SIZE ? EFBIG : 0;
    fclose(file);
    errno = error;
    return error ? NULL : &content;
}

bool source_hash_rules(const char *path, uint64_t *hash) {
    static ao_text clean;
    const ao_text *content = source_read(path);
    if (!content) return false;
    ao_text_clear(&clean);
    for (size_t at = content->size >= 3 && !memcmp(content->bytes, "\xef\xbb\xbf", 3) ? 3 : 0;
         at < content->size; at++)
        if (content->bytes[at] != '\r' || content->bytes[at + 1] != '\n')
            ao_text_add_bytes(&clean, content->bytes + at, 1);
    *hash = value_hash(clean.bytes, clean.size);
    return true;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const source *)a)->path, ((const source *)b)->path);
}

source *source_add(const char *path, const char *text, size_t size, void (*list_code)(source *source)) {
    source *added = ao_allocate(NULL, sizeof *added);
    *added = (source){.path = ao_intern(path), .hash = value_hash(text, size), .list_code = list_code};
    must_have(tsearch(added, &by_path, compare_paths));
    *last = added;
    last = &added->next;
    return added;
}

source *source_find(const char *path) {
    source **found = tfind(&(source){.path = path}, &by_path, compare_paths);
    return found ? *found : NULL;
}

source *source_first(void) {
    return first;
}
