/* Sorts a compiler's arguments by what they are for. */
#include "program/compiler/command.h"

#include "kit/elf_file.h"

#include <anyorder/host.h>
#include <ctype.h>
#include <fnmatch.h>

enum { DEEPEST_RESPONSE_FILE = 20 };

/* A node has sanitizers and counters of its own, and needs machine code in each object. */
#define LEFT_OUT "-fsanitize=* -flto* --coverage -fprofile-arcs -ftest-coverage -pg -gsplit-dwarf"
#define MAKES_NO_CODE \
    "-E -S -M -MM -fsyntax-only -### - --version --help -print-* --print-* -dump* -Wl,--version -Wl,-v"
#define WRITES_OTHER_FILES "-MD -MMD -MP -MG -M[FTQJ]* -Wp,-M* -save-temps* --serialize-diagnostics"
#define TAKES_NEXT \
    "-[oxIDULlTuzeAB] -M[FTQJ] -include -imacros -include-pch -isystem -iquote -idirafter -iprefix " \
    "-isysroot -iwithprefix* " \
    "-Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -target --param --sysroot --serialize-diagnostics"
#define SOURCES "*.c *.i *.ii *.cc *.cp *.cxx *.cpp *.CPP *.c++ *.C *.s *.S *.sx"
#define HEADERS "*.h *.hh *.hpp *.hxx *.H"
/* What autoconf, CMake and Meson build to learn about the compiler. */
#define PROBES "conftest conftest.* */CMakeTmp/* */CMakeScratch/* */CompilerId*/* */meson-private/*"

void words_add(words *list, const char *word) {
    list->items = ao_allocate((void *)list->items, (list->count + 2) * sizeof *list->items);
    list->items[list->count++] = word;
    list->items[list->count] = NULL;
}

void words_add_all(words *list, words more) {
    FOR_EACH_WORD(word, more) words_add(list, *word);
}

void words_add_split(words *list, const char *text, const char *separators) {
    for (size_t size; *(text += strspn(text, separators)); text += size)
        words_add(list, make_word("%.*s", (int)(size = strcspn(text, separators)), text));
}

bool words_have(words list, const char *word) {
    FOR_EACH_WORD(each, list)
    if (!strcmp(*each, word)) return true;
    return false;
}

const char *make_word(const char *format, ...) {
    static ao_text text;
    va_list arguments;
    va_start(arguments, format);
    ao_text_clear(&text);
    ao_text_vformat(&text, format, arguments);
    va_end(arguments);
    return ao_intern(text.bytes);
}

static bool matches(const char *word, const char *patterns) {
    char pattern[32];
    for (int size; sscanf(patterns, "%31s%n", pattern, &size) == 1; patterns += size)
        if (!fnmatch(pattern, word, 0)) return true;
    return false;
}

/* "@FILE" stands for the words in that file, which may have quotes and backslashes. */
static void add_expanded(words *list, const char *word, int depth) {
    elf_file file;
    if (*word != '@' || depth == DEEPEST_RESPONSE_FILE || !elf_read(word + 1, &file)) {
        words_add(list, word);
        return;
    }
    ao_text inner = {0};
    char quote = 0;
    for (size_t at = 0; at <= file.size; at++) {
        char next = (char)(at < file.size ? file.bytes[at] : 0);
        if (!next || (!quote && isspace((unsigned char)next))) {
            if (inner.size) add_expanded(list, ao_intern(inner.bytes), depth + 1);
            ao_text_clear(&inner);
        } else if (quote ? next == quote : next == '"' || next == '\'') {
            quote = (char)(quote ? 0 : next);
        } else {
            at += next == '\\' && at + 1 < file.size;
            ao_text_add_bytes(&inner, file.bytes + at, 1);
        }
    }
    ao_text_free(&inner);
    free(file.bytes);
}

typedef struct reader {
    command command;
    const char *language;
    bool makes_no_code, only_compiles, makes_library, takes_whole_archives;
} reader;

/* Of the linker's flags, a node needs only those that decide what a name means. */
static void read_linker_flags(reader *self, const char *flag) {
    words parts = {0};
    words_add_split(&parts, flag + strlen("-Wl,"), ",");
    for (size_t at = 0; at < parts.count; at++) {
        const char *const *part = parts.items + at;
        if (matches(*part, "*-whole-archive")) self->takes_whole_archives = !strstr(*part, "no-");
        if (matches(*part, "--wrap=* --defsym=*"))
            words_add(&self->command.linking, make_word("-Wl,%s", *part));
        if (matches(*part, "--wrap -wrap --defsym") && at + 1 < parts.count)
            words_add(&self->command.linking, make_word("-Wl,%s,%s", *part, part[1]));
        if (matches(*part, "-l?*")) words_add(&self->command.libraries, *part + 2);
        if (matches(*part, "[!-]*.a"))
            words_add(self->takes_whole_archives ? &self->command.whole_archives : &self->command.files,
                      *part);
    }
    free((void *)parts.items);
}

static void read_input(reader *self, const char *path) {
    command *command = &self->command;
    bool has_language = strcmp(self->language, "none") != 0;
    self->makes_no_code |= matches(path, PROBES) ||
                           (has_language ? matches(self->language, "*-header") : matches(path, HEADERS));
    if (has_language || matches(path, SOURCES)) {
        words_add(&command->sources, path);
        words_add(&command->languages, self->language);
    } else {
        words_add(self->takes_whole_archives && matches(path, "*.a") ? &command->whole_archives
                                                                     : &command->files,
                  path);
    }
}

/* `next` is its value, if that is a word of its own. */
static void read_flag(reader *self, const char *flag, const char *next) {
    command *command = &self->command;
    const char *value = next ? next : flag + strnlen(flag, 2);
    self->makes_no_code |= matches(flag, MAKES_NO_CODE);
    if (!strcmp(flag, "-c")) {
        self->only_compiles = true;
    } else if (matches(flag, "-shared -r")) {
        self->makes_library = true;
    } else if (flag[1] == 'o') {
        command->output = value;
    } else if (flag[1] == 'x') {
        self->language = value;
    } else if (flag[1] == 'l' || flag[1] == 'L') {
        words_add(flag[1] == 'l' ? &command->libraries : &command->folders, value);
    } else if (matches(flag, "-Wl,* -Xlinker")) {
        read_linker_flags(self, next ? make_word("-Wl,%s", next) : flag);
    } else if (!matches(flag, WRITES_OTHER_FILES)) {
        words_add(&command->compiling, flag);
        if (next) words_add(&command->compiling, next);
    }
}

command command_read(words compiler, words arguments) {
    reader self = {.command.compiler = compiler, .language = "none"};
    command *command = &self.command;
    words expanded = {0};
    FOR_EACH_WORD(word, arguments) add_expanded(&expanded, *word, 0);
    FOR_EACH_WORD(word, expanded) {
        if (matches(*word, LEFT_OUT)) continue;
        const char *next = matches(*word, TAKES_NEXT) ? word[1] : NULL;
        words_add(&command->all, *word);
        if (**word == '-')
            read_flag(&self, *word, next);
        else
            read_input(&self, *word);
        if (next) words_add(&command->all, *++word);
    }
    free((void *)expanded.items);
    char *folder = realpath(".", NULL);
    self.makes_no_code |= (folder && matches(make_word("%s/", folder), PROBES)) ||
                          (command->output && matches(command->output, "/dev/* - " PROBES)) ||
                          !(command->sources.count + command->files.count + command->whole_archives.count);
    free(folder);
    command->kind = self.makes_no_code   ? PASSES_THROUGH
                    : self.only_compiles ? COMPILES
                    : self.makes_library ? LINKS_LIBRARY
                                         : LINKS_PROGRAM;
    return *command;
}
