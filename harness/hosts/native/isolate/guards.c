/* Points the shared libraries that node code calls at the guards, in place of the functions that they import.
 * Defining those names in the program would catch the harness's calls too, and displace the sanitizers'. */
#include "guards.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The loader has made those that are addresses absolute. */
static uintptr_t dynamic_value(const struct link_map *library, long tag) {
    for (const ElfW(Dyn) *entry = library->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag) return entry->d_un.d_val;
    return 0;
}

static void *at_address(uintptr_t address) {
    return (void *)address; // NOLINT(performance-no-int-to-ptr): ELF gives addresses as numbers
}

static const guard *guard_of(const struct link_map *library, const Elf64_Rela *relocation) {
    const Elf64_Sym *symbols = at_address(dynamic_value(library, DT_SYMTAB));
    const char *names = at_address(dynamic_value(library, DT_STRTAB));
    if (!symbols || !names) return NULL;
    const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocation->r_info)];
    if (symbol->st_shndx != SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT) return NULL;
    for (const guard *guard = anyorder_guards; guard->name; guard++)
        if (!strcmp(guard->name, names + symbol->st_name)) return guard;
    return NULL;
}

static void redirect(const struct link_map *library, long table_tag, long size_tag) {
    const Elf64_Rela *relocations = at_address(dynamic_value(library, table_tag));
    size_t count = relocations ? dynamic_value(library, size_tag) / sizeof *relocations : 0;
    uintptr_t page_size = (uintptr_t)getpagesize();
    for (size_t at = 0; at < count; at++) {
        const guard *guard = guard_of(library, &relocations[at]);
        if (guard && !*guard->real) *guard->real = dlsym(RTLD_DEFAULT, guard->name);
        if (!guard || !*guard->real) continue;
        uintptr_t slot = library->l_addr + relocations[at].r_offset;
        if (mprotect(at_address(slot - slot % page_size), page_size, PROT_READ | PROT_WRITE)) {
            fprintf(stderr, "error: cannot keep %s within the simulation: %s\n", library->l_name,
                    strerror(errno));
            _exit(2);
        }
        *(void **)at_address(slot) = guard->entry;
    }
}

/* One that is not loaded is one that the linker found no use for. */
__attribute__((constructor(101))) static void guard_libraries(void) {
    if (!*anyorder_guarded_libraries) return;
    struct link_map *program;
    dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, &program);
    for (const struct link_map *library = program; library; library = library->l_next)
        for (const char *const *name = anyorder_guarded_libraries; *name; name++) {
            if (strcmp(basename(library->l_name), *name) != 0) continue;
            redirect(library, DT_RELA, DT_RELASZ);
            redirect(library, DT_JMPREL, DT_PLTRELSZ);
        }
}
