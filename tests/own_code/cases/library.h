/* What library.c defines, under each PREFIX that it is built with. */
#ifndef LIBRARY_H
#define LIBRARY_H

#define DECLARE(prefix) \
    int prefix##_count(void); \
    long prefix##_time(void); \
    long prefix##_parent(void); \
    void prefix##_remove(const char *path); \
    void prefix##_remove_by_inner(const char *path)
DECLARE(object);
DECLARE(archive);
DECLARE(linked);
DECLARE(indirect);
DECLARE(shared);
DECLARE(inner);
DECLARE(tower);
DECLARE(harmless);
DECLARE(vouched);

#define SIMULATED_TIME 1704067200
#define WRAPPED_PARENT (-7)

#endif
