/* Each object file carries a plain and a sanitized copy of itself in a section. Archives and the linker pass
 * that on, so a native program ends up with the copies of exactly the objects that it is made of. */
#ifndef COMPILER_OBJECTS_H
#define COMPILER_OBJECTS_H

#include "program/compiler/command.h"

#define COPIES_SECTION ".anyorder.objects"

/* Adds the two copies of a source's object. `plain` is the path of the first, or NULL to compile that too. */
void copies_make(const command *command, size_t source, const char *plain, ao_text *copies);
/* Adds those that a file carries, and says whether it has any. */
bool copies_take(const char *path, ao_text *copies);
/* Writes them to scratch files, and lists those. False if none is sanitized. */
bool copies_unpack(const ao_text *copies, words *plain, words *sanitized);

/* Replaces the section, or removes it if `content` is NULL. */
void put_section(const char *path, const char *section, const char *content);

/* Adds the copies in the project's own shared libraries, and lists the archives that stand for all others. */
void libraries_find(const command *command, const char *program, ao_text *copies, words *inputs);

#endif
