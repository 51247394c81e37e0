/* Runs the real tools, and keeps their scratch files. */
#include "program/compiler/command.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static char scratch_folder[PATH_MAX];
static words scratch_files;

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("anyorder-cc: error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    va_end(arguments);
    exit(2);
}

int run(words command, const char *log) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (log)
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (log) posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child;
    int status = 0,
        error = posix_spawnp(&child, command.items[0], &actions, NULL, (char **)command.items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) give_up("cannot run %s: %s", command.items[0], strerror(error));
    waitpid(child, &status, 0);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

static void remove_scratch(void) {
    FOR_EACH_WORD(path, scratch_files) unlink(*path);
    rmdir(scratch_folder);
}

const char *scratch_path(const char *suffix) {
    if (!*scratch_folder) {
        const char *parent = getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir;
        snprintf(scratch_folder, sizeof scratch_folder, "%s/anyorder-cc-XXXXXX", parent);
        if (!mkdtemp(scratch_folder)) give_up("cannot make a folder in %s: %s", parent, strerror(errno));
        atexit(remove_scratch);
    }
    words_add(&scratch_files, make_word("%s/%zu%s", scratch_folder, scratch_files.count, suffix));
    return scratch_files.items[scratch_files.count - 1];
}

void write_whole_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file))
        give_up("cannot write %s: %s", path, strerror(errno));
}
