/* What a module in C gets when it calls out: Lua's own API, pure functions, and repeatable forms of a few
 * more. */
#include "lua/api/modules.h"
#include "lua/runtime/c_modules.h"

#include <dlfcn.h>
#include <fnmatch.h>
#include <sys/time.h>
#include <time.h>

enum { ALIGNMENT = 16, PROCESS_ID = 1000 };

/* It comes before each block. */
typedef struct block_head {
    size_t size, offset;
} block_head;

static void *take_cleared(size_t count, size_t size) {
    arena *arena = &running_state->arena;
    if (__builtin_mul_overflow(count, size, &size) || size > arena->limit) return NULL;
    char *whole = arena_resize(arena, NULL, 0, size + sizeof(block_head) + ALIGNMENT);
    if (!whole) return NULL;
    size_t offset = round_up((uintptr_t)whole + sizeof(block_head), ALIGNMENT) - (uintptr_t)whole;
    ((block_head *)(whole + offset))[-1] = (block_head){size, offset};
    return memset(whole + offset, 0, size);
}

static void *take(size_t size) {
    return take_cleared(1, size);
}

static void give_back(block_head *block) {
    if (block)
        arena_resize(&running_state->arena, (char *)block - block[-1].offset,
                     block[-1].size + sizeof *block + ALIGNMENT, 0);
}

static void *resize(block_head *block, size_t size) {
    void *moved = size || !block ? take(size) : NULL;
    if (moved && block) memcpy(moved, block, size < block[-1].size ? size : block[-1].size);
    if (moved || !size) give_back(block);
    return moved;
}

static char *copy_part(const char *text, size_t size) {
    char *copy = take((size = strnlen(text, size)) + 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

static char *copy_text(const char *text) {
    return copy_part(text, SIZE_MAX);
}

static int read_clock(clockid_t clock, struct timespec *time) {
    int64_t now_us =
        repeatable_clock(running_state, clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE);
    *time = (struct timespec){now_us / AO_SECONDS(1), now_us % AO_SECONDS(1) * 1000};
    return 0;
}

static int read_time_of_day(struct timeval *time) {
    int64_t now_us = repeatable_clock(running_state, true);
    if (time) *time = (struct timeval){now_us / AO_SECONDS(1), now_us % AO_SECONDS(1)};
    return 0;
}

static time_t read_time(time_t *out) {
    time_t seconds = repeatable_clock(running_state, true) / AO_SECONDS(1);
    if (out) *out = seconds;
    return seconds;
}

static long draw(void) {
    return (long)repeatable_draw(running_state->main, (uint64_t)RAND_MAX + 1);
}

static void ignore_seed(void) {}

static int process_id(void) {
    return PROCESS_ID;
}

static int host_name(char *name, size_t size) {
    snprintf(name, size, "localhost");
    return 0;
}

#define REPLACED(name, function) \
    { #name, (any_function *)(function) }

static any_function *replacement(const char *name) {
    static const struct {
        const char *name;
        any_function *function;
    } all[] = {REPLACED(lua_next, ordered_step),
               REPLACED(malloc, take),
               REPLACED(calloc, take_cleared),
               REPLACED(realloc, resize),
               REPLACED(free, give_back),
               REPLACED(strdup, copy_text),
               REPLACED(strndup, copy_part),
               REPLACED(time, read_time),
               REPLACED(clock_gettime, read_clock),
               REPLACED(gettimeofday, read_time_of_day),
               REPLACED(rand, draw),
               REPLACED(random, draw),
               REPLACED(srand, ignore_seed),
               REPLACED(srandom, ignore_seed),
               REPLACED(getpid, process_id),
               REPLACED(gethostname, host_name)};
    for (size_t at = 0; at < COUNT_OF(all); at++)
        if (!strcmp(all[at].name, name)) return all[at].function;
    return NULL;
}

static bool is_among(const char *name, const char *const *patterns) {
    while (*patterns && fnmatch(*patterns, name, 0)) patterns++;
    return *patterns;
}

/* No function that opens a stream is real, so these print only to the tool's own. */
static bool is_real(const char *name) {
    static const char *const printing[] = {
        "std[oe][ur][tr]", "printf",   "fprintf", "vfprintf", "__printf_chk", "__*fprintf_chk", "puts",
        "putchar",         "fput[cs]", "fwrite",  "fflush",   "abort",        "__assert_fail",  NULL};
    static const char *const reaching_out[] = {"lua*_newstate", "luaL_loadfilex", "luaL_openlibs",
                                               "free",          "malloc_*",       "reg[cf]*",
                                               "freeaddrinfo",  "setlocale",      NULL};
    if (is_among(name, reaching_out)) return false;
    if (!fnmatch("lua_*", name, 0) || !fnmatch("luaL_*", name, 0)) return dlsym(RTLD_DEFAULT, name);
    return is_among(name, printing) || name_is_pure(name);
}

static void refuse(const char *name) {
    mistake(running_state->main, "a module in C calls %s, which %s", name,
            strncmp(name, "lua", 3) ? "is not simulated"
                                    : "is not available in this " LUA_RELEASE
                                      "; it may have been built for another");
}

const binder c_module_binder = {replacement, is_real, refuse};
