/* Stops the run at a call that would reach outside the simulation. The build decides which calls those are,
 * and sends them here. */
#include "guards.h"
#include "isolate.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A verdict's message has room for about this much of the list. */
enum { MAX_LIST_SIZE = 1200 };

void __sanitizer_symbolize_pc(void *address, const char *format, char *out, size_t size)
    __attribute__((weak));

/* Only for the message's wording: a function is of the first kind that has a word in its name. */
static const struct kind {
    const char *subject, *words;
} kinds[] = {
    {"the machine's entropy is", "random_device"},
    {"threads are", "thread thrd_ cnd_ sem_ condition_variable futex clone"},
    {"changes to the environment are", "setenv putenv clearenv"},
    {"signals are", "sig kill alarm pause raise itimer timer_create"},
    {"file descriptors are", "poll select eventfd timerfd dprintf"},
    {"sockets are", "sock bind listen accept connect send recv shutdown addrinfo hostby peername"},
    {"other processes are", "fork daemon popen spawn exec wait dlopen"},
    {"files are",
     "file fstream open creat dir link rename remove stat access truncate sync chmod chown mkstemp"},
    {"other processes are", "system"},
    {"file descriptors are", "read write close dup pipe fcntl ioctl seek mmap"},
};

static const char *subject_of(const char *function) {
    for (const struct kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++)
        for (const char *word = kind->words; *word; word += *word == ' ') {
            size_t size = strcspn(word, " ");
            if (memmem(function, strcspn(function, "("), word, size)) return kind->subject;
            word += size;
        }
    return "it is";
}

/* Only a sanitized build knows. */
static ao_site site_of(void *caller) {
    char place[1024] = {0};
    if (__sanitizer_symbolize_pc) __sanitizer_symbolize_pc(caller, "%l %s", place, sizeof place - 1);
    char *file;
    int line = (int)strtol(place, &file, 10);
    return (ao_site){line ? ao_intern(file + 1) : NULL, line};
}

static void list_others(FILE *out, const char *function) {
    size_t listed = 0, left_out = 0;
    for (const char *const *name = anyorder_refused_names; *name; name++) {
        if (*name == function) continue;
        if (left_out || ftell(out) + strlen(*name) > MAX_LIST_SIZE)
            left_out++;
        else
            fprintf(out, "%s%s",
                    listed++ ? ", " : "\nNode code names these too, which are not simulated either: ", *name);
    }
    if (left_out) fprintf(out, " and %zu more, which the build lists", left_out);
}

/* The caller would take any result badly, and may try again for ever; so its process ends here. The mistake
 * has been noted, and stands. */
void refuse_call(const char *function, const char *subject, void *caller) {
    char others[MAX_LIST_SIZE + 200] = {0};
    FILE *list = fmemopen(others, sizeof others, "w");
    if (list) list_others(list, function), fclose(list);
    if (ao_current_world())
        ao_end_run(
            site_of(caller), AO_MISTAKE, NULL,
            "%s called %s, and %s not simulated: name it, or a function that calls it, after WRAP in "
            "anyorder_add_model(), and define ao_wrap_NAME in the model. If it neither reads nor changes "
            "anything outside the node, name it after PURE_FUNCTIONS.%s",
            ao_self() ? ao_name(ao_self()) : "node code", function, subject, others);
    fprintf(stderr, "node code called %s, and %s not simulated\n", function, subject);
    fflush(NULL);
    _exit(2);
}

long anyorder_refuse(int place, void *caller) {
    refuse_call(anyorder_refused_names[place], subject_of(anyorder_refused_names[place]), caller);
}
