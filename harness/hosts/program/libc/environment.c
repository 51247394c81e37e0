/* The program's arguments, variables and locale. */
#include "program/libc/libc.h"

#include <getopt.h>
#include <locale.h>

static size_t count_of(const char *const *list, size_t *bytes) {
    size_t count = 0;
    for (; list && list[count]; count++) *bytes += strlen(list[count]) + 1;
    return count;
}

static char **lay_out(const char *const *list, char **pointers, char **text) {
    for (; *list; list++) *text = stpcpy(*pointers++ = *text, *list) + 1;
    return pointers + 1;
}

/* They lie in one piece, as programs that write their title over them expect. */
char **environment_open(int *count) {
    const ao_program_config *config = &the_process->program->config;
    size_t bytes = 0;
    *count = (int)count_of(config->arguments, &bytes);
    size_t pointers = (size_t)*count + count_of(config->environment, &bytes) + 2;
    char **arguments = process_take(pointers * sizeof *arguments), *text = process_take(bytes);
    *program_table()->environment = lay_out(config->arguments, arguments, &text);
    lay_out(config->environment, *program_table()->environment, &text);
    return arguments;
}

static char **find_variable(const char *name, size_t size) {
    for (char **each = *program_table()->environment; each && *each; each++)
        if (!strncmp(*each, name, size) && (*each)[size] == '=') return each;
    return NULL;
}

CALL(char *, getenv, const char *name) {
    char **found = find_variable(name, strlen(name));
    return found ? *found + strlen(name) + 1 : NULL;
}
ALIAS(secure_getenv, getenv);

static bool is_name(const char *name) {
    return name && *name && !strchr(name, '=');
}

CALL(int, unsetenv, const char *name) {
    if (!is_name(name)) return finish_int(-EINVAL);
    for (char **found; (found = find_variable(name, strlen(name)));)
        for (; *found; found++) found[0] = found[1];
    return 0;
}

CALL(int, putenv, char *variable) {
    if (!strchr(variable, '=')) return simulated_unsetenv(variable);
    char **found = find_variable(variable, strcspn(variable, "=")), **list = *program_table()->environment;
    if (!found) {
        size_t bytes = 0, count = count_of((const char *const *)list, &bytes);
        char **longer = process_take((count + 2) * sizeof *longer);
        if (list) memcpy(longer, list, count * sizeof *longer);
        process_give_back(the_process->libc->own_environment);
        *program_table()->environment = the_process->libc->own_environment = longer;
        found = longer + count;
    }
    *found = variable;
    return 0;
}

CALL(int, setenv, const char *name, const char *value, int replaces) {
    if (!is_name(name)) return finish_int(-EINVAL);
    if (!replaces && simulated_getenv(name)) return 0;
    size_t size = strlen(name) + strlen(value) + sizeof "=";
    char *variable = process_take(size);
    snprintf(variable, size, "%s=%s", name, value);
    return simulated_putenv(variable);
}

CALL(int, clearenv, void) {
    *program_table()->environment = NULL;
    return 0;
}

typedef int option_reader(int count, char *const *arguments, const char *letters, const struct option *words,
                          int *index);

/* The real one, with the program's variables in place of its own. */
static int read_option(option_reader *read, int count, char **arguments, const char *letters,
                       const struct option *words, int *index) {
    const node_table *table = program_table();
    opterr = 0;
    if (!the_process->libc->has_read_options) optind = 0, read(1, arguments, letters, words, index);
    the_process->libc->has_read_options = true;
    optind = *table->option_index;
    int result = read(count, arguments, letters, words, index);
    *table->option_index = optind, *table->option_argument = optarg, *table->bad_option = optopt;
    if (result == '?' && *table->reports_option_errors && letters[strspn(letters, "+-")] != ':')
        print_error("%s: an option is unknown or lacks its value, at or after %s\n", arguments[0],
                    arguments[optind - 1]);
    return result;
}

CALL(int, getopt_long, int count, char **arguments, const char *letters, const struct option *words,
     int *index) {
    return read_option(getopt_long, count, arguments, letters, words, index);
}

CALL(int, getopt_long_only, int count, char **arguments, const char *letters, const struct option *words,
     int *index) {
    return read_option(getopt_long_only, count, arguments, letters, words, index);
}

CALL(int, getopt, int count, char **arguments, const char *letters) {
    return read_option(getopt_long, count, arguments, letters, NULL, NULL);
}

CALL(int, __posix_getopt, int count, char **arguments, const char *letters) {
    char in_order[2 * UCHAR_MAX];
    snprintf(in_order, sizeof in_order, "+%s", letters);
    return simulated_getopt(count, arguments, in_order);
}

/* The machine has the C locale alone. */
static bool is_c_locale(const char *name) {
    return !*name || !strcmp(name, "C") || !strcmp(name, "POSIX");
}

CALL(const char *, setlocale, int category, const char *name) {
    (void)category;
    return !name || is_c_locale(name) ? "C" : NULL;
}

CALL(locale_t, newlocale, int categories, const char *name) {
    (void)categories;
    return name && is_c_locale(name) ? newlocale(LC_ALL_MASK, "C", NULL) : fail_with(name ? ENOENT : EINVAL);
}
ALIAS(__newlocale, newlocale);

CALL(const char *, textdomain, const char *domain) {
    return domain ? domain : "messages";
}

CALL(const char *, bindtextdomain, const char *domain, const char *folder) {
    (void)domain;
    return folder ? folder : "/usr/share/locale";
}
