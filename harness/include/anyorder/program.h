/* Unmodified programs as nodes, and the machines that nodes run on: their files, and sockets for a model's
 * clients. Link anyorder::program. */
#ifndef ANYORDER_PROGRAM_H
#define ANYORDER_PROGRAM_H

#include <anyorder.h>

#ifdef __cplusplus
extern "C" {
#endif

/* More flags for `allow`. AO_CRASH lets a node's process be killed. */
enum {
    AO_UNDELETE = 1 << 27, /* nodes: a power loss may bring back a name whose removal was not synced */
    AO_RESET = 1 << 28,    /* links or nodes: a connection breaks */
    AO_POWER_LOSS =
        1 << 29, /* nodes: a crash that peers do not hear of, and that loses what was not synced */
    AO_DISK_ERRORS = 1 << 30 /* nodes: EIO and ENOSPC */
};

/* ---- Set-up ---- */

/* What follows when a program exits, or a signal that the model did not send ends it. */
typedef enum ao_on_exit {
    AO_EXIT_0_STOPS, /* status 0 stops the node, and all else is a finding */
    AO_EXIT_FAILS,
    AO_EXIT_RESTARTS, /* after 100 ms, as under a supervisor */
    AO_EXIT_STOPS
} ao_on_exit;

/* A message or a command of the type SIGTERM, or of another signal's name, sends the program that signal. */
typedef struct ao_program_config {
    const char *name;
    const char *path;               /* of the .node file that anyorder-cc wrote */
    const char *const *arguments;   /* after its own name; ends with NULL */
    const char *const *environment; /* "NAME=VALUE"; ends with NULL */
    unsigned allow;
    ao_on_exit on_exit;
    const char *tolerate; /* the properties of undefined behaviour that is no finding, with commas */
    bool may_fork;        /* else a call of fork() is a mistake */
    bool stopped;         /* as in ao_node_config */
} ao_program_config;
ao_node *ao_add_program_at(ao_site site, ao_world *world, ao_program_config config);
#define ao_add_program(world, ...) \
    ao_add_program_at(AO_HERE, world, AO_STRUCT(ao_program_config, .name = __VA_ARGS__))

/* Each run starts with a file at that absolute path on the node's machine, or with a copy of a real file or
 * folder. */
void ao_add_file_at(ao_site site, ao_node *node, const char *path, const void *bytes, size_t size);
void ao_add_copy_at(ao_site site, ao_node *node, const char *path, const char *real_path);
#define ao_add_file(...) ao_add_file_at(AO_HERE, __VA_ARGS__)
#define ao_add_copy(...) ao_add_copy_at(AO_HERE, __VA_ARGS__)

/* Lets the world's nodes use sockets. ao_add_program() does so too. */
void ao_use_sockets(ao_world *world);

/* A write is a message of the type "tcp.data" or "udp.data". A namer may give a word to stand for "data", or
 * NULL. It must go by the write alone. */
typedef struct ao_write {
    const char *from, *to;
    uint16_t from_port, to_port;
    const void *bytes;
    size_t size;
} ao_write;
typedef const char *(*ao_write_namer)(const ao_write *write, void *user);
void ao_name_writes(ao_world *world, ao_write_namer namer, void *user);

/* ---- In checks and handlers ---- */

/* What a process on the node's machine would read there, with a NUL after it; NULL if that is no file. It is
 * valid until the next call. `size` may be NULL. */
const char *ao_machine_file(ao_node *node, const char *path, size_t *size);
/* The names in a folder, by position, from the oldest on; NULL past the last. */
const char *ao_machine_entry(ao_node *node, const char *folder, size_t index);

/* ---- In the start function of a node made by ao_add_blocking_node() ----
 * A host is a node's name or an address. A timeout of 0 waits for ever. Each gives a socket or a size, or
 * else a negative errno, such as -ECONNREFUSED or -ETIMEDOUT. A crash closes the node's sockets. */

int ao_tcp_connect_at(ao_site site, ao_node *node, const char *host, uint16_t port, int64_t timeout_us);
int ao_tcp_listen_at(ao_site site, ao_node *node, uint16_t port);
int ao_tcp_accept_at(ao_site site, ao_node *node, int listener, int64_t timeout_us);
/* A socket on `own_port`, or on any if that is 0, for datagrams to and from that host and port. */
int ao_udp_open_at(ao_site site, ao_node *node, uint16_t own_port, const char *host, uint16_t port);
/* Sends all of it. */
int64_t ao_socket_send_at(ao_site site, ao_node *node, int socket, const void *bytes, size_t size,
                          int64_t timeout_us);
/* Takes what has come, which may be part of a write. 0 is the end of the stream. */
int64_t ao_socket_receive_at(ao_site site, ao_node *node, int socket, void *bytes, size_t size,
                             int64_t timeout_us);
void ao_socket_close_at(ao_site site, ao_node *node, int socket);
#define ao_tcp_connect(...) ao_tcp_connect_at(AO_HERE, __VA_ARGS__)
#define ao_tcp_listen(...) ao_tcp_listen_at(AO_HERE, __VA_ARGS__)
#define ao_tcp_accept(...) ao_tcp_accept_at(AO_HERE, __VA_ARGS__)
#define ao_udp_open(...) ao_udp_open_at(AO_HERE, __VA_ARGS__)
#define ao_socket_send(...) ao_socket_send_at(AO_HERE, __VA_ARGS__)
#define ao_socket_receive(...) ao_socket_receive_at(AO_HERE, __VA_ARGS__)
#define ao_socket_close(...) ao_socket_close_at(AO_HERE, __VA_ARGS__)

#ifdef __cplusplus
}
#endif

#endif
