/* The process's table of names. */
#include "base/names.h"

#include "base/memory.h"
#include "base/table.h"
#include "base/text.h"

#include <anyorder/host.h>
#include <link.h>
#include <string.h>

typedef struct entry {
    uint64_t hash;
    name_id id;
    bool valid;
    char text[];
} entry;

typedef struct range {
    uintptr_t start, end;
} range;

name_cached name_cache[1 << NAME_CACHE_BITS];
static VECTOR(entry *) entries;
static VECTOR(range) read_only;
static table by_hash;
static arena storage;

/* Only the program itself: a shared library can be unloaded, and its addresses used again. */
static int note_read_only(struct dl_phdr_info *program, size_t size, void *unused) {
    (void)size, (void)unused;
    for (int at = 0; at < program->dlpi_phnum; at++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[at];
        uintptr_t start = program->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W))
            vector_push(read_only, (range){start, start + segment->p_memsz});
    }
    return 1;
}

bool name_address_is_fixed(const char *text, name_id name) {
    if (text == name_text(name)) return true;
    if (!read_only.count) dl_iterate_phdr(note_read_only, NULL);
    FOR_EACH(range, read_only)
        if ((uintptr_t)text >= range->start && (uintptr_t)text < range->end) return true;
    return false;
}

static entry *add(const char *text, uint64_t hash) {
    size_t size = strlen(text);
    if (entries.count == MAX_NAMES)
        fatal("more than %d different names, the last being \"%.80s\"; put what varies in a payload, key or "
              "group",
              MAX_NAMES, text);
    entry *added = arena_take(&storage, sizeof *added + size + 1);
    added->hash = hash;
    added->id = (name_id)entries.count + 1;
    added->valid = size <= MAX_NAME_SIZE && string_is_printable(text);
    memcpy(added->text, text, size + 1);
    vector_push(entries, added);
    return added;
}

name_id name_look_up(const char *text) {
    if (!text || !*text) return 0;
    uint64_t hash = hash_text(text, 0);
    void **place = table_place(&by_hash, hash);
    if (!*place) *place = add(text, hash);
    name_id name = ((entry *)*place)->id;
    if (name_address_is_fixed(text, name)) *name_cache_slot(text) = (name_cached){text, name};
    return name;
}

const char *name_text(name_id name) {
    return name ? entries.items[name - 1]->text : "";
}

uint64_t name_hash(name_id name) {
    return name ? entries.items[name - 1]->hash : 0;
}

bool name_is_valid(name_id name) {
    return name && entries.items[name - 1]->valid;
}

const char *ao_intern(const char *name) {
    return name_text(name_of(name));
}
