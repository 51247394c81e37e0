/* The heap and mappings. */
#include "show.h"

#include <malloc.h>
#include <sys/mman.h>

#define PAGE 4096L
#define MAP(...) (mmap(__VA_ARGS__) == MAP_FAILED ? -1 : 0)

static void heap(void) {
    volatile size_t huge = SIZE_MAX / 2;
    char *block = calloc(10, 10);
    SHOW(block[99] + (malloc_usable_size(block) >= 100));
    block = realloc(strcpy(block, "kept"), 100000);
    SHOW_TEXT(block);
    SHOW_POINTER(malloc(huge));
    SHOW_POINTER(calloc(huge, 4));
    SHOW_POINTER(realloc(block, huge));
    SHOW_POINTER(reallocarray(block, huge, 4));
    SHOW_POINTER(realloc(block, 0));
    void *aligned;
    SHOW(posix_memalign(&aligned, 24, 1));
    SHOW(posix_memalign(&aligned, 256, 1) + (uintptr_t)aligned % 256);
    free(aligned);
    SHOW((uintptr_t)aligned_alloc(64, 64) % 64 + (uintptr_t)memalign(128, 5) % 128 +
         (uintptr_t)valloc(1) % PAGE + (uintptr_t)malloc(1) % 16);
    SHOW_TEXT(strndup(strdup("copied"), 4));
    SHOW(mallopt(M_ARENA_MAX, 1) + (malloc_trim(0) >= 0));
    SHOW(sbrk((intptr_t)huge));
}

static void anonymous(void) {
    int both = PROT_READ | PROT_WRITE, own = MAP_PRIVATE | MAP_ANONYMOUS;
    SHOW(MAP(NULL, 0, both, own, -1, 0));
    SHOW(MAP(NULL, 1, both, MAP_ANONYMOUS, -1, 0));
    SHOW(MAP(NULL, 1, both, MAP_PRIVATE, 99, 0));
    char *pages = mmap(NULL, 4 * PAGE, both, own, -1, 0);
    memset(pages, 7, 4 * PAGE);
    SHOW(madvise(pages, PAGE, MADV_DONTNEED) + pages[0] + pages[PAGE]);
    SHOW(madvise(pages + 1, PAGE, MADV_NORMAL));
    SHOW(MAP(pages + PAGE, PAGE, both, own | MAP_FIXED, -1, 0) + pages[PAGE] + pages[2 * PAGE]);
    SHOW(mprotect(pages, PAGE, PROT_READ) + posix_madvise(pages, PAGE, POSIX_MADV_NORMAL));
    SHOW(mprotect(pages + 1, PAGE, PROT_READ));
    SHOW(mlock(pages, 1) + munlock(pages, 1) + (mlockall(MCL_FUTURE) < -1) + munlockall());
    SHOW(munmap(pages + 1, PAGE));
    SHOW(munmap(pages, 2 * PAGE));
    pages = mremap(pages + 2 * PAGE, 2 * PAGE, 100 * PAGE, MREMAP_MAYMOVE);
    SHOW(pages[PAGE] + pages[99 * PAGE]);
    SHOW(mremap(pages, PAGE, 0, 0));
    SHOW(munmap(pages, 100 * PAGE) + ((char *)mmap(NULL, 3 * PAGE, both, own, -1, 0))[2 * PAGE]);
}

static void of_files(void) {
    int file = open("a", O_RDWR | O_CREAT, 0644), reader = open("a", O_RDONLY), both = PROT_READ | PROT_WRITE;
    write(file, "abcdef", 6);
    SHOW(MAP(NULL, 6, both, MAP_SHARED, reader, 0));
    SHOW(MAP(NULL, 6, both, MAP_SHARED, file, 1));
    SHOW(MAP(NULL, 6, PROT_READ, MAP_SHARED, open(".", O_RDONLY), 0));
    char *copy = mmap(NULL, 6, both, MAP_PRIVATE, reader, 0),
         *shared = mmap(NULL, 2 * PAGE, both, MAP_SHARED, file, 0);
    copy[0] = 'P', shared[1] = 'S';
    pwrite(file, "W", 1, 2);
    SHOW_TEXT(shared);
    SHOW_TEXT(content_of("a"));
    SHOW(msync(shared, 6, MS_SYNC));
    SHOW(msync(shared, 6, MS_SYNC | MS_ASYNC));
    ftruncate(file, 2 * PAGE);
    shared[3] = 'T', shared[PAGE] = 'U';
    SHOW(munmap(shared, PAGE));
    shared[PAGE + 1] = 'V';
    SHOW(munmap(shared + PAGE, PAGE) + pread(file, copy, 2, PAGE) + copy[0] + copy[1]);
    SHOW(content_of("a")[3]);
}

int main(void) {
    heap();
    anonymous();
    of_files();
}
