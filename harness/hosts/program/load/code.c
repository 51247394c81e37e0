/* Loads a changed copy of a .node file. The dynamic linker maps it, so that debuggers, sanitizers and
 * exceptions know it, but runs none of it and binds only the pure names. */
#include "program/load/code.h"

#include "program/load/names.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

/* So the lower half of each address in a program is the same wherever it is mapped. */
#define SEGMENT_ALIGNMENT (UINT64_C(1) << 32)

enum { THUNK_SIZE = 32 };

/* A relocation that is ours to make. */
typedef struct patch {
    size_t offset;
    uintptr_t value;
    const char *refused;
    bool is_local;
} patch;

typedef struct symbols {
    elf_file table, names;
} symbols;

static symbols symbols_of(elf_file file) {
    return (symbols){elf_content(file, ".dynsym"), elf_content(file, ".dynstr")};
}

static bool has_table(elf_file file) {
    symbols all = symbols_of(file);
    for (ELF_ITEMS(const Elf64_Sym, symbol, all.table))
        if (symbol->st_shndx && !strcmp(elf_string(all.names, symbol->st_name), NODE_TABLE_NAME)) return true;
    return false;
}

bool node_file_read(const char *path, elf_file *file, ao_text *problem) {
    if (!elf_read(path, file)) {
        ao_text_format(problem, "cannot read %s: %s", path, strerror(errno));
        return false;
    }
    bool is_elf = elf_is_valid(*file);
    if (is_elf && elf_header(*file)->e_machine == EM_X86_64 && has_table(*file)) return true;
    ao_text_format(problem, "%s is %s; anyorder-cc writes NAME.node beside each program NAME that it links",
                   path, is_elf ? "not built for anyorder" : "no whole .node file");
    free(file->bytes);
    return false;
}

static bool is_weak(const Elf64_Sym *symbol) {
    return ELF64_ST_BIND(symbol->st_info) == STB_WEAK;
}

void node_file_each_refused(elf_file file, void (*visit)(const char *name, bool is_variable, void *user),
                            void *user) {
    symbols all = symbols_of(file);
    for (ELF_ITEMS(const Elf64_Sym, symbol, all.table)) {
        const char *name = elf_string(all.names, symbol->st_name);
        int type = ELF64_ST_TYPE(symbol->st_info);
        if (!symbol->st_shndx && *name && !is_weak(symbol) && !simulated_function(name) &&
            !name_is_pure(name))
            visit(name, type == STT_OBJECT || type == STT_TLS, user);
    }
}

static void note_variable(const char *name, bool is_variable, void *problem) {
    if (is_variable)
        ao_text_format(
            problem, "%s%s",
            ((ao_text *)problem)->size ? ", " : "the program uses variables that are not simulated: ", name);
}

static void take_relocations(elf_file relocations, symbols all, ao_text *patches) {
    for (ELF_ITEMS(Elf64_Rela, each, relocations)) {
        size_t index = ELF64_R_SYM(each->r_info);
        if (index >= all.table.size / sizeof(Elf64_Sym)) continue;
        const Elf64_Sym *symbol = (const Elf64_Sym *)all.table.bytes + index;
        const char *name = elf_string(all.names, symbol->st_name);
        patch own = {each->r_offset, .is_local = ELF64_R_TYPE(each->r_info) == R_X86_64_TPOFF64};
        if (own.is_local)
            own.value = symbol->st_value + (uintptr_t)each->r_addend;
        else if (!index || symbol->st_shndx ||
                 (!(own.value = (uintptr_t)simulated_function(name)) && name_is_pure(name)))
            continue;
        else if (!own.value && !is_weak(symbol))
            own.refused = ao_intern(name);
        ao_text_add_bytes(patches, &own, sizeof own);
        each->r_info = ELF64_R_INFO(0, R_X86_64_NONE);
    }
}

/* Until the copy is mapped, spans start at their offsets in it. */
static span span_at(size_t offset, size_t size) {
    return (span){(char *)offset, size};
}

static span span_of_section(elf_file file, const char *name) {
    const Elf64_Shdr *section = elf_section(file, name);
    return section ? span_at(section->sh_addr, section->sh_size) : (span){0};
}

static void take_segments(code *code, elf_file file) {
    size_t data_start = 0, fixed_end = 0;
    elf_file segments = {file.bytes + elf_header(file)->e_phoff,
                         elf_header(file)->e_phnum * sizeof(Elf64_Phdr)};
    for (ELF_ITEMS(Elf64_Phdr, each, segments)) {
        if (each->p_type == PT_LOAD) {
            if (each->p_flags & PF_W && !data_start) data_start = each->p_vaddr;
            if (!each->p_vaddr) each->p_align = SEGMENT_ALIGNMENT;
            code->whole.size = each->p_vaddr + each->p_memsz;
        } else if (each->p_type == PT_TLS) {
            code->locals = span_at(each->p_vaddr, each->p_filesz);
            code->locals_size = each->p_memsz;
            code->locals_alignment = each->p_align;
        } else if (each->p_type == PT_GNU_RELRO) {
            fixed_end = each->p_vaddr + each->p_memsz;
            each->p_type = PT_NULL;
        }
    }
    if (fixed_end > data_start) data_start = fixed_end;
    code->counters = span_of_section(file, "__sancov_cntrs");
    size_t gap = code->counters.size ? (size_t)code->counters.start : data_start,
           after = gap + code->counters.size;
    code->data[0] = span_at(data_start, gap - data_start);
    code->data[1] = span_at(after, code->whole.size - after);
}

static void take_initializers(code *code, elf_file file) {
    code->initializers = span_of_section(file, ".init_array");
    code->finalizers = span_of_section(file, ".fini_array");
    elf_file tags = elf_content(file, ".dynamic");
    for (ELF_ITEMS(Elf64_Dyn, each, tags)) {
        if (each->d_tag == DT_INIT_ARRAYSZ || each->d_tag == DT_FINI_ARRAYSZ) each->d_un.d_val = 0;
        if (each->d_tag == DT_INIT || each->d_tag == DT_FINI) each->d_tag = DT_DEBUG;
    }
}

/* It loads the name as the first argument, and jumps to refuse_call(). */
static void write_thunk(unsigned char *thunk, const char *name) {
    void (*refuse)(const char *) = refuse_call;
    thunk = mempcpy(mempcpy(thunk, "\x48\xbf", 2), &name, sizeof name);
    mempcpy(mempcpy(mempcpy(thunk, "\x48\xb8", 2), &refuse, sizeof refuse), "\xff\xe0", 2);
}

static bool apply_patches(code *code, const ao_text *patches) {
    size_t count = patches->size / sizeof(patch), size = (count + 1) * THUNK_SIZE;
    unsigned char *thunks = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (thunks == MAP_FAILED) return false;
    for (size_t at = 0; at < count; at++) {
        const patch *each = (const patch *)patches->bytes + at;
        uintptr_t *place = (uintptr_t *)(code->whole.start + each->offset);
        if (each->refused) write_thunk(thunks + at * THUNK_SIZE, each->refused);
        if (each->is_local)
            ao_text_add_bytes(&code->local_slots, &(local_slot){place, each->value}, sizeof(local_slot));
        *place = each->refused ? (uintptr_t)(thunks + at * THUNK_SIZE) : each->value;
    }
    return !mprotect(thunks, size, PROT_READ | PROT_EXEC);
}

/* A symbolizer, which is another process, can open the copy by that path. */
static const char *map_copy(code *code, elf_file file, const ao_text *patches) {
    char path[64];
    struct link_map *map;
    code->file = memfd_create(basename(code->path), MFD_CLOEXEC);
    if (code->file < 0 || write(code->file, file.bytes, file.size) != (ssize_t)file.size)
        return strerror(errno);
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), code->file);
    if (!(code->library = dlopen(path, RTLD_NOW | RTLD_LOCAL)) ||
        dlinfo(code->library, RTLD_DI_LINKMAP, &map))
        return dlerror();
    span *spans[] = {&code->whole, &code->locals,  &code->initializers, &code->finalizers,
                     code->data,   code->data + 1, &code->counters};
    for (size_t at = 0; at < COUNT_OF(spans); at++)
        spans[at]->start = (char *)(map->l_addr + (uintptr_t)spans[at]->start);
    if (!apply_patches(code, patches)) return strerror(errno);
    code->table = dlsym(code->library, NODE_TABLE_NAME);
    return code->table && code->table->version == NODE_FORMAT_VERSION
               ? NULL
               : "another version of anyorder-cc built it";
}

static void load(code *code, elf_file file, ao_text *problem) {
    elf_file sanitized = elf_content(file, SANITIZED_SECTION);
    if (shadow_of(code) && sanitized.size)
        file = (elf_file){memmove(file.bytes, sanitized.bytes, sanitized.size), sanitized.size};
    if (!elf_is_valid(file)) ao_text_format(problem, "%s is damaged", code->path);
    if (!problem->size) node_file_each_refused(file, note_variable, problem);
    if (problem->size) return;
    ao_text patches = {0};
    take_relocations(elf_content(file, ".rela.dyn"), symbols_of(file), &patches);
    take_relocations(elf_content(file, ".rela.plt"), symbols_of(file), &patches);
    take_segments(code, file);
    take_initializers(code, file);
    const char *error = map_copy(code, file, &patches);
    ao_text_free(&patches);
    if (error) ao_text_format(problem, "cannot load %s: %s", code->path, error);
    for (size_t at = 0; at < COUNT_OF(code->data) && !error; at++)
        image_add(&code->pristine, code->data[at].start, code->data[at].size);
}

code *code_load(const char *path, size_t number, ao_text *problem) {
    static code *loaded;
    for (code *each = loaded; each; each = each->next)
        if (each->number == number && !strcmp(each->path, path)) return each;
    elf_file file;
    if (!node_file_read(path, &file, problem)) return NULL;
    code added = {.path = ao_intern(path), .number = number, .next = loaded};
    load(&added, file, problem);
    free(file.bytes);
    return problem->size ? NULL : (loaded = memcpy(must_have(malloc(sizeof added)), &added, sizeof added));
}

void code_use_locals(const code *code, const char *locals) {
    for (size_t at = 0; at < code->local_slots.size; at += sizeof(local_slot)) {
        const local_slot *slot = (const local_slot *)(code->local_slots.bytes + at);
        *slot->place = (uintptr_t)locals + slot->offset - (uintptr_t)__builtin_thread_pointer();
    }
}
