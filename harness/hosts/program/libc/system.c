/* What a program can ask about its machine and its user, which is the same everywhere. */
#include "program/libc/libc.h"

#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

enum {
    PROCESSORS = 2,
    MEMORY_PAGES = 1 << 21,
    STACK_LIMIT = 8 << 20,
    TICKS_PER_SECOND = 100,
    CACHE_LINE = 64
};

CALL(int, uname, struct utsname *out) {
    *out = (struct utsname){"Linux", "", "6.1.0", "#1 SMP", "x86_64", "(none)"};
    snprintf(out->nodename, sizeof out->nodename, "%s", ao_name(the_machine->node));
    return 0;
}

CALL(int, getdtablesize, void) {
    return (int)the_process->file_limit.rlim_cur;
}

CALL(int, get_nprocs, void) {
    return PROCESSORS;
}
ALIAS(get_nprocs_conf, get_nprocs);

/* The rest are constants of libc. */
CALL(long, sysconf, int name) {
    if (name == _SC_NPROCESSORS_CONF || name == _SC_NPROCESSORS_ONLN) return PROCESSORS;
    if (name == _SC_PHYS_PAGES || name == _SC_AVPHYS_PAGES) return MEMORY_PAGES;
    if (name == _SC_OPEN_MAX) return simulated_getdtablesize();
    if (name == _SC_LEVEL1_DCACHE_LINESIZE) return CACHE_LINE;
    if (name >= _SC_LEVEL1_ICACHE_SIZE && name <= _SC_LEVEL4_CACHE_LINESIZE) return 0;
    if (name == _SC_ARG_MAX || name == _SC_CHILD_MAX || name == _SC_NGROUPS_MAX || name == _SC_SIGQUEUE_MAX)
        return 1 << 16;
    if (name == _SC_THREAD_STACK_MIN || name == _SC_MINSIGSTKSZ || name == _SC_SIGSTKSZ) return 1 << 14;
    return sysconf(name);
}
ALIAS(__sysconf, sysconf);

CALL(int, sysinfo, struct sysinfo *out) {
    *out = (struct sysinfo){.uptime = now_us() / AO_SECONDS(1) + 1,
                            .totalram = MEMORY_PAGES,
                            .freeram = MEMORY_PAGES,
                            .procs = 1,
                            .mem_unit = PAGE_BYTES};
    return 0;
}

CALL(int, getloadavg, double *loads, int count) {
    for (int at = 0; at < LESSER(count, 3); at++) loads[at] = 0;
    return LESSER(count, 3);
}

CALL(unsigned long, getauxval, unsigned long type) {
    return type == AT_PAGESZ ? PAGE_BYTES : type == AT_CLKTCK ? TICKS_PER_SECOND : 0;
}

CALL(int, sched_getaffinity, uintptr_t whose, size_t size, cpu_set_t *set) {
    (void)whose;
    if (!size) return finish_int(-EINVAL);
    *(unsigned char *)memset(set, 0, size) = (1 << PROCESSORS) - 1;
    return 0;
}
ALIAS(pthread_getaffinity_np, sched_getaffinity);
SUCCEEDS(sched_setaffinity);
SUCCEEDS(pthread_setaffinity_np);
SUCCEEDS(sched_getcpu);
SUCCEEDS(getpriority);
SUCCEEDS(setpriority);

CALL(int, sched_get_priority_min, int policy) {
    return policy == SCHED_FIFO || policy == SCHED_RR;
}

CALL(int, sched_get_priority_max, int policy) {
    return 99 * simulated_sched_get_priority_min(policy);
}

CALL(int, getrlimit, int resource, struct rlimit *limit) {
    if (resource < 0 || resource >= RLIM_NLIMITS) return finish_int(-EINVAL);
    *limit = resource == RLIMIT_NOFILE
                 ? the_process->file_limit
                 : (struct rlimit){resource == RLIMIT_STACK ? STACK_LIMIT : RLIM_INFINITY, RLIM_INFINITY};
    return 0;
}
ALIAS(getrlimit64, getrlimit);

/* Only that on descriptors is enforced. */
CALL(int, setrlimit, int resource, const struct rlimit *limit) {
    if (resource < 0 || resource >= RLIM_NLIMITS || limit->rlim_cur > limit->rlim_max)
        return finish_int(-EINVAL);
    if (resource == RLIMIT_NOFILE && limit->rlim_max > the_process->file_limit.rlim_max)
        return finish_int(-EPERM);
    if (resource == RLIMIT_NOFILE) the_process->file_limit = *limit;
    return 0;
}
ALIAS(setrlimit64, setrlimit);

CALL(int, prctl, int option, char *name) {
    if (option == PR_SET_NAME) snprintf(the_thread->name, sizeof the_thread->name, "%s", name);
    if (option == PR_GET_NAME) memcpy(name, the_thread->name, sizeof the_thread->name);
    bool is_known = option == PR_SET_NAME || option == PR_GET_NAME || option == PR_SET_DUMPABLE ||
                    option == PR_SET_THP_DISABLE || option == PR_SET_NO_NEW_PRIVS ||
                    option == PR_SET_PDEATHSIG || option == PR_SET_TIMERSLACK;
    return finish_int(is_known ? 0 : -EINVAL);
}

/* The first process leads its group already. */
CALL(pid_t, setsid, void) {
    return the_process->parent ? the_process->id : finish_int(-EPERM);
}

/* ---- The one user, who is not root ---- */

CALL(uid_t, getuid, void) {
    return USER_ID;
}
ALIAS(geteuid, getuid);
ALIAS(getgid, getuid);
ALIAS(getegid, getuid);

CALL(int, setuid, uid_t id) {
    return finish_int(id == USER_ID ? 0 : -EPERM);
}
ALIAS(seteuid, setuid);
ALIAS(setgid, setuid);
ALIAS(setegid, setuid);

CALL(int, setgroups, void) {
    return finish_int(-EPERM);
}
ALIAS(chroot, setgroups);

static const struct passwd user = {"user", "x", USER_ID, USER_ID, "", "/data", "/bin/sh"};

CALL(const struct passwd *, getpwuid, uid_t id) {
    return id == USER_ID ? &user : NULL;
}

CALL(const struct passwd *, getpwnam, const char *name) {
    return strcmp(name, user.pw_name) ? NULL : &user;
}

static int give_user(const struct passwd *found, struct passwd *out, size_t room, struct passwd **result) {
    enum { NEEDED = 32 };
    *result = found && room >= NEEDED ? memcpy(out, found, sizeof *out) : NULL;
    return room < NEEDED ? ERANGE : 0;
}

CALL(int, getpwuid_r, uid_t id, struct passwd *out, const char *unused, size_t room, struct passwd **result) {
    (void)unused;
    return give_user(simulated_getpwuid(id), out, room, result);
}

CALL(int, getpwnam_r, const char *name, struct passwd *out, const char *unused, size_t room,
     struct passwd **result) {
    (void)unused;
    return give_user(simulated_getpwnam(name), out, room, result);
}

CALL(const struct group *, getgrgid, gid_t id) {
    static char *no_members;
    static const struct group group = {"user", "x", USER_ID, &no_members};
    return id == USER_ID ? &group : NULL;
}

CALL(const struct group *, getgrnam, const char *name) {
    return simulated_getpwnam(name) ? simulated_getgrgid(USER_ID) : NULL;
}
