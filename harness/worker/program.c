/* Finds the executables beside the running one. */
#include "worker/program.h"

#include "base/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define SANITIZED "-sanitized"
#define NATIVE "-native"

void __asan_init(void) __attribute__((weak));

bool program_is_sanitized(void) {
    return __asan_init;
}

static const char *beside(program *program, const char *start, size_t size, const char *rest) {
    text path = {0};
    text_format(&path, "%.*s%s", (int)size, start, rest);
    const char *found = file_exists(path.bytes) ? arena_text(&program->arena, path.bytes) : NULL;
    text_free(&path);
    return found;
}

static program *located;

void program_use_native_builds(void) {
    program *program = located;
    const char *start = program->native, *libfuzzer = beside(program, start, strlen(start), "-libfuzzer"),
               *afl = beside(program, start, strlen(start), "-afl");
    program->sanitized = beside(program, start, strlen(start), SANITIZED);
    if (libfuzzer) program->libfuzzer = libfuzzer;
    if (afl) program->afl = afl;
    program->native = NULL;
}

void program_locate(program *program, const ao_model *model, const char *called) {
    *program = (struct program){.model = model, .called = called, .timeout_seconds = DEFAULT_TIMEOUT_SECONDS};
    char *self = realpath("/proc/self/exe", NULL);
    if (!self) fatal("cannot find this program through /proc/self/exe: %s", strerror(errno));
    size_t size = strlen(self);
    if (size > strlen(SANITIZED) && !strcmp(self + size - strlen(SANITIZED), SANITIZED))
        size -= strlen(SANITIZED);
    program->optimized = beside(program, self, size, "");
    if (!program->optimized) program->optimized = arena_text(&program->arena, self);
    program->sanitized = beside(program, self, size, SANITIZED);
    if (!program->sanitized) program->sanitized = program->optimized;
    program->libfuzzer = beside(program, self, size, "-libfuzzer");
    program->coverage = beside(program, self, size, "-coverage");
    program->afl = beside(program, self, size, "-afl");
    program->afl_mutator = beside(program, self, (size_t)(file_name(self) - self), "anyorder-afl-mutator.so");
    const char *native = beside(program, self, size, NATIVE SANITIZED);
    if (native) program->native = arena_copy(&program->arena, native, strlen(native) - strlen(SANITIZED));
    located = program;
    free(self);
}
