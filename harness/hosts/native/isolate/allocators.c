/* The heap of node code: ordinary blocks, which sanitizers watch, each noted so that a crash can release it.
 */
#include "isolate.h"

#include <errno.h>
#include <malloc.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void *owned(void *block, const char *function) {
    isolate *isolate = isolate_required(function);
    if (isolate && block) blocks_add(&isolate->heap, block);
    return block;
}

static bool disown(const void *block) {
    return isolate_entered && blocks_remove(&isolate_entered->heap, block);
}

/* The whole program frees through these two, so the model may free what node code hands it. */
void __wrap_free(void *block) {
    disown(block);
    __real_free(block);
}

void *__wrap_realloc(void *block, size_t size) {
    bool was_owned = disown(block);
    void *resized = __real_realloc(block, size);
    if (was_owned && (resized || size)) blocks_add(&isolate_entered->heap, resized ? resized : block);
    return resized;
}

void *STAND_IN(malloc)(size_t size) {
    return owned(malloc(size), "malloc");
}

void *STAND_IN(calloc)(size_t count, size_t size) {
    return owned(calloc(count, size), "calloc");
}

void *STAND_IN(realloc)(void *block, size_t size) {
    return owned(__wrap_realloc(block, size), "realloc");
}

void *STAND_IN(reallocarray)(void *block, size_t count, size_t size) {
    if (!__builtin_mul_overflow(count, size, &size)) return STAND_IN(realloc)(block, size);
    errno = ENOMEM;
    return NULL;
}

void *STAND_IN(aligned_alloc)(size_t alignment, size_t size) {
    return owned(aligned_alloc(alignment, size), "aligned_alloc");
}

void *STAND_IN(memalign)(size_t alignment, size_t size) {
    return owned(memalign(alignment, size), "memalign");
}

int STAND_IN(posix_memalign)(void **block, size_t alignment, size_t size) {
    int error = posix_memalign(block, alignment, size);
    if (!error) owned(*block, "posix_memalign");
    return error;
}

char *STAND_IN(strdup)(const char *text) {
    return owned(strdup(text), "strdup");
}

char *STAND_IN(__strdup)(const char *text) SAME_AS(anyorder_node_strdup);

char *STAND_IN(strndup)(const char *text, size_t size) {
    return owned(strndup(text, size), "strndup");
}

int STAND_IN(vasprintf)(char **text, const char *format, va_list arguments) {
    int size = vasprintf(text, format, arguments);
    if (size >= 0) owned(*text, "asprintf");
    return size;
}

int STAND_IN(asprintf)(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = STAND_IN(vasprintf)(text, format, arguments);
    va_end(arguments);
    return size;
}

/* The same two, in code that came compiled with _FORTIFY_SOURCE. */
int STAND_IN(__vasprintf_chk)(char **text, int level, const char *format, va_list arguments) {
    (void)level;
    return STAND_IN(vasprintf)(text, format, arguments);
}

int STAND_IN(__asprintf_chk)(char **text, int level, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = STAND_IN(__vasprintf_chk)(text, level, format, arguments);
    va_end(arguments);
    return size;
}

/* C++'s operators new and delete, by their linker names. The C++ library frees blocks that node code made, so
 * the whole program's are replaced; only those that node code allocates itself are the node's. */
static void *allocate(size_t size) {
    return ao_allocate(NULL, size);
}

static void *allocate_owned(size_t size) {
    return owned(allocate(size), "operator new");
}

static void *allocate_aligned(size_t size, size_t alignment) {
    void *block = memalign(alignment, size);
    if (!block) ao_allocate(NULL, PTRDIFF_MAX); /* which ends the process, as memory has run out */
    return block;
}

static void *allocate_aligned_owned(size_t size, size_t alignment) {
    return owned(allocate_aligned(size, alignment), "operator new");
}

void *_Znwm(size_t size) SAME_AS(allocate);
void *_Znam(size_t size) SAME_AS(allocate);
void *_ZnwmRKSt9nothrow_t(size_t size) SAME_AS(allocate);
void *_ZnamRKSt9nothrow_t(size_t size) SAME_AS(allocate);
void *STAND_IN(_Znwm)(size_t size) SAME_AS(allocate_owned);
void *STAND_IN(_Znam)(size_t size) SAME_AS(allocate_owned);
void *STAND_IN(_ZnwmRKSt9nothrow_t)(size_t size) SAME_AS(allocate_owned);
void *STAND_IN(_ZnamRKSt9nothrow_t)(size_t size) SAME_AS(allocate_owned);
void _ZdlPv(void *block) SAME_AS(__wrap_free);
void _ZdaPv(void *block) SAME_AS(__wrap_free);
void _ZdlPvm(void *block) SAME_AS(__wrap_free);
void _ZdaPvm(void *block) SAME_AS(__wrap_free);
void _ZdlPvRKSt9nothrow_t(void *block) SAME_AS(__wrap_free);
void _ZdaPvRKSt9nothrow_t(void *block) SAME_AS(__wrap_free);

/* The same for types with an alignment of their own. */
void *_ZnwmSt11align_val_t(size_t size, size_t alignment) SAME_AS(allocate_aligned);
void *_ZnamSt11align_val_t(size_t size, size_t alignment) SAME_AS(allocate_aligned);
void *_ZnwmSt11align_val_tRKSt9nothrow_t(size_t size, size_t alignment) SAME_AS(allocate_aligned);
void *_ZnamSt11align_val_tRKSt9nothrow_t(size_t size, size_t alignment) SAME_AS(allocate_aligned);
void *STAND_IN(_ZnwmSt11align_val_t)(size_t size, size_t alignment) SAME_AS(allocate_aligned_owned);
void *STAND_IN(_ZnamSt11align_val_t)(size_t size, size_t alignment) SAME_AS(allocate_aligned_owned);
void *STAND_IN(_ZnwmSt11align_val_tRKSt9nothrow_t)(size_t size, size_t alignment)
    SAME_AS(allocate_aligned_owned);
void *STAND_IN(_ZnamSt11align_val_tRKSt9nothrow_t)(size_t size, size_t alignment)
    SAME_AS(allocate_aligned_owned);
void _ZdlPvSt11align_val_t(void *block) SAME_AS(__wrap_free);
void _ZdaPvSt11align_val_t(void *block) SAME_AS(__wrap_free);
void _ZdlPvmSt11align_val_t(void *block) SAME_AS(__wrap_free);
void _ZdaPvmSt11align_val_t(void *block) SAME_AS(__wrap_free);
void _ZdlPvSt11align_val_tRKSt9nothrow_t(void *block) SAME_AS(__wrap_free);
void _ZdaPvSt11align_val_tRKSt9nothrow_t(void *block) SAME_AS(__wrap_free);
