/* Makes, carries and unpacks the copies of objects. */
#include "program/compiler/objects.h"

#include "kit/elf_file.h"

#include <errno.h>

/* What working libraries do with NULL or a sign bit is no finding. Comparisons of C++ types would need all of
 * libstdc++ to be sanitized. The user's flags come later, so that -fno-sanitize= wins. */
#define SANITIZING \
    "-fsanitize=address,undefined " \
    "-fno-sanitize=null,nonnull-attribute,object-size,shift-base,vptr,function " \
    "-fsanitize-address-use-after-return=never -fsanitize-coverage=inline-8bit-counters"
#define AFTER_SANITIZING \
    "-U_FORTIFY_SOURCE -fno-omit-frame-pointer -fno-optimize-sibling-calls -Qunused-arguments"

/* The two objects follow it. */
typedef struct copies_head {
    size_t plain_size, sanitized_size;
} copies_head;

static elf_file read_whole_file(const char *path) {
    elf_file file;
    if (!elf_read(path, &file)) give_up("cannot read %s: %s", path, strerror(errno));
    return file;
}

/* Empty if it fails, and `log` then says why. */
static elf_file compile(const command *command, size_t source, bool sanitizes, const char *log) {
    words line = {0};
    const char *object = scratch_path(".o");
    if (sanitizes) {
        words_add(&line, SANITIZING_COMPILER);
        if (command->is_cxx) words_add(&line, "--driver-mode=g++");
        words_add_split(&line, SANITIZING, " ");
    } else {
        words_add_all(&line, command->compiler);
    }
    words_add_all(&line, command->compiling);
    words_add_split(&line, sanitizes ? AFTER_SANITIZING " -w " NODE_FLAGS : "-w " NODE_FLAGS, " ");
    words_add_all(&line, (words){(const char *[]){"-c", "-o", object, "-x", command->languages.items[source],
                                                  command->sources.items[source]},
                                 6});
    elf_file made = run(line, log) ? (elf_file){0} : read_whole_file(object);
    free((void *)line.items);
    return made;
}

static void warn(const char *source, const char *log) {
    elf_file said = read_whole_file(log);
    fprintf(stderr,
            "anyorder-cc: warning: %s gets no sanitizers and no coverage, since %s cannot compile it with "
            "them:\n%.*s",
            source, SANITIZING_COMPILER, (int)said.size, said.bytes);
    free(said.bytes);
}

void copies_make(const command *command, size_t source, const char *plain, ao_text *copies) {
    const char *path = command->sources.items[source], *dot = strrchr(path, '.'), *log = scratch_path(".txt");
    bool is_sanitized = *SANITIZING_COMPILER && !(dot && (dot[1] == 's' || dot[1] == 'S'));
    elf_file objects[] = {plain ? read_whole_file(plain) : compile(command, source, false, NULL),
                          is_sanitized ? compile(command, source, true, log) : (elf_file){0}};
    if (!objects[0].size) give_up("cannot compile %s by itself", path);
    if (is_sanitized && !objects[1].size) warn(path, log);
    ao_text_add_bytes(copies, &(copies_head){objects[0].size, objects[1].size}, sizeof(copies_head));
    for (size_t at = 0; at < COUNT_OF(objects); at++) {
        ao_text_add_bytes(copies, objects[at].bytes, objects[at].size);
        free(objects[at].bytes);
    }
}

bool copies_take(const char *path, ao_text *copies) {
    elf_file file = read_whole_file(path),
             own = elf_is_valid(file) ? elf_content(file, COPIES_SECTION) : (elf_file){0};
    if (copies) ao_text_add_bytes(copies, own.bytes, own.size);
    free(file.bytes);
    return own.size;
}

static const char *unpack(const char *bytes, size_t size) {
    const char *path = scratch_path(".o");
    write_whole_file(path, bytes, size);
    return path;
}

bool copies_unpack(const ao_text *copies, words *plain, words *sanitized) {
    bool has_sanitized = false;
    copies_head head;
    for (size_t at = 0; at + sizeof head <= copies->size; at += head.plain_size + head.sanitized_size) {
        memcpy(&head, copies->bytes + at, sizeof head);
        at += sizeof head;
        if (head.plain_size > copies->size - at || head.sanitized_size > copies->size - at - head.plain_size)
            give_up("an object file is damaged; build the project afresh");
        words_add(plain, unpack(copies->bytes + at, head.plain_size));
        words_add(sanitized, head.sanitized_size
                                 ? unpack(copies->bytes + at + head.plain_size, head.sanitized_size)
                                 : plain->items[plain->count - 1]);
        has_sanitized |= head.sanitized_size > 0;
    }
    return has_sanitized;
}

void put_section(const char *path, const char *section, const char *content) {
    const char *line[] = {"objcopy", make_word("--remove-section=%s", section),
                          make_word("%s%s", *path == '/' ? "" : "./", path),
                          content ? make_word("--add-section=%s=%s", section, content) : NULL, NULL};
    if (run((words){line, COUNT_OF(line)}, NULL)) give_up("objcopy cannot change %s", path);
}
