/* What the build writes for each model; see cmake/write_guards.cmake. */
#ifndef ISOLATE_GUARDS_H
#define ISOLATE_GUARDS_H

/* A library calls `entry` in place of the function `name`. Outside isolated nodes, that goes on to `*real`.
 */
typedef struct guard {
    const char *name;
    void *entry, **real;
} guard;

/* Each list ends with a NULL name. The libraries are the shared ones that node code calls, by file name. */
extern const char *const anyorder_refused_names[], *const anyorder_guarded_libraries[];
extern const guard anyorder_guards[];

#endif
