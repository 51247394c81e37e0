/* Sockets: TCP and UDP between machines, and Unix sockets within one. */
#ifndef MACHINE_SOCKET_H
#define MACHINE_SOCKET_H

#include "machine/handle.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

/* Node number N has the address FIRST_HOST + N. */
enum { FIRST_HOST = 0x0a000001, LOOPBACK_HOST = INADDR_LOOPBACK };

/* Of IPv6 there are only :: and ::1, and IPv4's addresses in their mapped form. */
typedef struct endpoint {
    uint32_t host;
    uint16_t port;
    bool is_v6;
} endpoint;

typedef struct socket_address {
    endpoint inet;
    uint8_t path_size; /* of a Unix socket's name, which starts with a NUL if it is in no folder */
    char path[sizeof((struct sockaddr_un *)0)->sun_path + 1];
    uint32_t inode; /* the number of the file that has that name */
} socket_address;

typedef enum socket_state {
    SOCKET_NEW,
    SOCKET_LISTENING,
    SOCKET_CONNECTING,
    SOCKET_CONNECTED,
    SOCKET_BROKEN
} socket_state;

typedef struct socket_option {
    int level, name;
    socklen_t size;
    char value[16];
    struct socket_option *next;
} socket_option;

typedef struct network_socket {
    handle handle;
    int family, type;
    socket_state state;
    socket_address local, remote;
    bool is_bound, is_read_shut, is_write_shut;
    int error; /* that the next call gets */
    /* The options that have an effect. */
    bool reuses_address, reuses_port, is_v6_only, resets_on_close, keeps_alive;
    int64_t keepalive_us, read_timeout_us, write_timeout_us;
    socket_option *options;
    byte_queue received;
    struct network_socket *next;

    /* A connection is known by its two nodes and by the number that the one which made it gave it. */
    ao_node *peer;
    uint32_t connection;
    bool has_made_connection, was_connecting, has_peer_ended, is_withholding;
    uint64_t sent, sent_and_read, arrived, read_and_told;
    struct early_segment *early;
    struct network_socket *listener; /* until it is accepted */
} network_socket;

/* NULL for another kind of handle. */
network_socket *as_socket(handle *handle);

network_socket *socket_open(machine *machine, int family, int type);
void socket_pair(network_socket *first, network_socket *second);
int socket_bind(network_socket *socket, const socket_address *address);
int socket_listen(network_socket *socket);
/* A TCP connection is under way after -EINPROGRESS, and socket_finish_connect() then says how it has gone. */
int socket_connect(network_socket *socket, const socket_address *address);
int socket_finish_connect(network_socket *socket);
int socket_accept(network_socket *listener, network_socket **accepted);
int socket_shut_down(network_socket *socket, int how);
/* `to` and `from` may be NULL. The flags are MSG_PEEK and MSG_TRUNC. */
ssize_t socket_send(network_socket *socket, const void *bytes, size_t size, const socket_address *to);
ssize_t socket_receive(network_socket *socket, void *bytes, size_t size, int flags, socket_address *from);
/* Clears it. */
int socket_take_error(network_socket *socket);

/* Has the machine's on_change called once the running handler is over. */
void network_wake_later(machine *machine);
/* The same if the address is the socket's own machine: what stays there is no message, and would wake no one.
 */
void network_wake_if_inside(network_socket *socket, const socket_address *to);

uint32_t host_of_node(const ao_node *node);
/* The node that has the address, as this machine sees it; NULL if there is none. */
ao_node *node_at_host(const machine *machine, uint32_t host);
/* Takes a node's name in any letter case, "localhost" or a dotted address. */
bool host_look_up(const machine *machine, const char *name, uint32_t *host);

#endif
