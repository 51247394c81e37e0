/* The options of sockets. Most only tune the real network, and are just kept. */
#include "program/libc/addresses.h"

#include <netinet/tcp.h>

#define OPTION(level, name) ((level) << 16 | (name))

enum {
    BUFFER_SIZE = 212992,
    SEGMENT_SIZE = 1448,
    KEEPALIVE_INTERVAL_SECONDS = 75,
    KEEPALIVE_PROBES = 9,
    HOPS = 64,
    LAST_OPTION = 100
};

static socket_option *find_option(const network_socket *socket, int level, int name) {
    socket_option *found = socket->options;
    while (found && (found->level != level || found->name != name)) found = found->next;
    return found;
}

static int check_option(const network_socket *socket, int level, int name) {
    if (socket->family == AF_UNIX && level != SOL_SOCKET) return -EOPNOTSUPP;
    bool has_level = level == SOL_SOCKET || level == IPPROTO_IP ||
                     (level == IPPROTO_IPV6 && socket->family == AF_INET6) ||
                     level == (socket->type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP);
    return has_level && name > 0 && name < LAST_OPTION ? 0 : -ENOPROTOOPT;
}

static int apply_timeout(int64_t *timeout_us, const socket_option *option) {
    struct timeval time;
    if (option->size < sizeof time) return -EINVAL;
    memcpy(&time, option->value, sizeof time);
    if (!is_valid_timeval(&time)) return -EDOM;
    *timeout_us = microseconds_of_timeval(&time);
    return 0;
}

static int apply(network_socket *socket, socket_option *option) {
    int values[2];
    memcpy(values, option->value, sizeof values);
    switch (OPTION(option->level, option->name)) {
    case OPTION(SOL_SOCKET, SO_REUSEADDR): socket->reuses_address = values[0]; break;
    case OPTION(SOL_SOCKET, SO_REUSEPORT): socket->reuses_port = values[0]; break;
    case OPTION(SOL_SOCKET, SO_KEEPALIVE): socket->keeps_alive = values[0]; break;
    case OPTION(SOL_SOCKET, SO_RCVTIMEO): return apply_timeout(&socket->read_timeout_us, option);
    case OPTION(SOL_SOCKET, SO_SNDTIMEO): return apply_timeout(&socket->write_timeout_us, option);
    case OPTION(SOL_SOCKET, SO_LINGER):
        if (option->size < sizeof values) return -EINVAL;
        socket->resets_on_close = values[0] && !values[1];
        break;
    case OPTION(SOL_SOCKET, SO_SNDBUF):
    case OPTION(SOL_SOCKET, SO_RCVBUF):
        memcpy(option->value, &(unsigned){2 * LESSER((unsigned)values[0], BUFFER_SIZE)}, sizeof(unsigned));
        break;
    case OPTION(SOL_SOCKET, SO_TYPE):
    case OPTION(SOL_SOCKET, SO_ERROR):
    case OPTION(SOL_SOCKET, SO_ACCEPTCONN): return -ENOPROTOOPT;
    case OPTION(IPPROTO_IPV6, IPV6_V6ONLY):
        if (socket->is_bound) return -EINVAL;
        socket->is_v6_only = values[0];
        break;
    case OPTION(IPPROTO_TCP, TCP_KEEPIDLE):
        if (values[0] < 1) return -EINVAL;
        socket->keepalive_us = AO_SECONDS(values[0]);
        break;
    case OPTION(IPPROTO_IP, IP_ADD_MEMBERSHIP):
    case OPTION(IPPROTO_IPV6, IPV6_JOIN_GROUP): refuse("setsockopt for multicast, which is not simulated");
    default: break;
    }
    return 0;
}

static int set_option(network_socket *socket, int level, int name, const void *value, socklen_t size) {
    socket_option option = {level, name, .size = LESSER(size, sizeof option.value)},
                  *kept = find_option(socket, level, name);
    int error = check_option(socket, level, name);
    if (error) return error;
    if (size < sizeof(int) && level != IPPROTO_IP) return -EINVAL;
    if (!value) return -EFAULT;
    memcpy(option.value, value, option.size);
    if ((error = apply(socket, &option))) return error;
    option.next = kept ? kept->next : socket->options;
    if (!kept) kept = socket->options = machine_take(the_machine, sizeof option);
    *kept = option;
    return 0;
}

CALL(int, setsockopt, int number, int level, int name, const void *value, socklen_t size) {
    network_socket *socket;
    int error = socket_of(number, &socket);
    return finish_int(error ? error : set_option(socket, level, name, value, size));
}

static int default_number(network_socket *socket, int option) {
    switch (option) {
    case OPTION(SOL_SOCKET, SO_TYPE): return socket->type;
    case OPTION(SOL_SOCKET, SO_DOMAIN): return socket->family;
    case OPTION(SOL_SOCKET, SO_PROTOCOL):
        return socket->family == AF_UNIX ? 0 : socket->type == SOCK_STREAM ? IPPROTO_TCP : IPPROTO_UDP;
    case OPTION(SOL_SOCKET, SO_ERROR): return socket_take_error(socket);
    case OPTION(SOL_SOCKET, SO_ACCEPTCONN): return socket->state == SOCKET_LISTENING;
    case OPTION(SOL_SOCKET, SO_SNDBUF):
    case OPTION(SOL_SOCKET, SO_RCVBUF): return BUFFER_SIZE;
    case OPTION(SOL_SOCKET, SO_RCVLOWAT): return 1;
    case OPTION(IPPROTO_IP, IP_TTL): return HOPS;
    case OPTION(IPPROTO_TCP, TCP_MAXSEG): return SEGMENT_SIZE;
    case OPTION(IPPROTO_TCP, TCP_KEEPIDLE): return (int)(socket->keepalive_us / AO_SECONDS(1));
    case OPTION(IPPROTO_TCP, TCP_KEEPINTVL): return KEEPALIVE_INTERVAL_SECONDS;
    case OPTION(IPPROTO_TCP, TCP_KEEPCNT): return KEEPALIVE_PROBES;
    default: return 0;
    }
}

CALL(int, getsockopt, int number, int level, int name, void *value, socklen_t *size) {
    network_socket *socket;
    int error = socket_of(number, &socket);
    if (error || (error = check_option(socket, level, name))) return finish_int(error);
    union {
        int number;
        struct ucred peer;
        struct tcp_info state;
    } own;
    memset(&own, 0, sizeof own);
    int option = OPTION(level, name);
    own.number = default_number(socket, option);
    size_t own_size = option == OPTION(SOL_SOCKET, SO_LINGER) ? sizeof(struct linger)
                      : option == OPTION(SOL_SOCKET, SO_RCVTIMEO) || option == OPTION(SOL_SOCKET, SO_SNDTIMEO)
                          ? sizeof(struct timeval)
                          : sizeof own.number;
    if (option == OPTION(SOL_SOCKET, SO_PEERCRED))
        own.peer = (struct ucred){the_process->id, USER_ID, USER_ID}, own_size = sizeof own.peer;
    if (option == OPTION(IPPROTO_TCP, TCP_INFO)) {
        own.state.tcpi_state = socket->state == SOCKET_LISTENING   ? TCP_LISTEN
                               : socket->state != SOCKET_CONNECTED ? TCP_CLOSE
                               : socket->has_peer_ended            ? TCP_CLOSE_WAIT
                                                                   : TCP_ESTABLISHED;
        own_size = sizeof own.state;
    }
    const socket_option *kept = find_option(socket, level, name);
    *size = (socklen_t)LESSER(*size, kept ? kept->size : own_size);
    memcpy(value, kept ? (const void *)kept->value : &own, *size);
    return finish_int(0);
}
