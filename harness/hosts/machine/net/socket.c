/* What all sockets share: addresses, ports and names. */
#include "machine/exchange.h"
#include "machine/net/network.h"

#include <arpa/inet.h>
#include <strings.h>

enum { FIRST_FREE_PORT = 32768, FREE_PORTS = 28232, DEFAULT_KEEPALIVE_SECONDS = 7200, SHOWN_BYTES = 200 };

uint32_t host_of_node(const ao_node *node) {
    return FIRST_HOST + (uint32_t)ao_node_number(node);
}

static bool is_loopback(uint32_t host) {
    return host >> 24 == IN_LOOPBACKNET;
}

ao_node *node_at_host(const machine *machine, uint32_t host) {
    return !host || is_loopback(host) ? machine->node
                                      : ao_node_numbered(machine->cluster->world, host - FIRST_HOST);
}

bool host_look_up(const machine *machine, const char *name, uint32_t *host) {
    struct in_addr dotted;
    const ao_node *node, *found = NULL;
    for (size_t at = 0; (node = ao_node_numbered(machine->cluster->world, at)); at++)
        if (!(found ? strcmp : strcasecmp)(ao_name(node), name)) found = node;
    if (found)
        *host = host_of_node(found);
    else if (!strcasecmp(name, "localhost"))
        *host = LOOPBACK_HOST;
    else if (inet_aton(name, &dotted))
        *host = ntohl(dotted.s_addr);
    else
        return false;
    return true;
}

network_socket *as_socket(handle *handle) {
    return handle->kind->type == S_IFSOCK ? (network_socket *)handle : NULL;
}

network_socket *socket_open(machine *machine, int family, int type) {
    network_socket *opened =
        handle_open(machine, type == SOCK_STREAM ? &stream_kind : &datagram_kind, sizeof *opened, O_RDWR);
    opened->family = family;
    opened->type = type;
    opened->local.inet.is_v6 = family == AF_INET6;
    opened->keepalive_us = AO_SECONDS(DEFAULT_KEEPALIVE_SECONDS);
    opened->next = machine->state.sockets;
    return machine->state.sockets = opened;
}

void socket_forget(network_socket *socket) {
    machine *machine = socket->handle.machine;
    network_socket **link = &machine->state.sockets;
    while (*link != socket) link = &(*link)->next;
    *link = socket->next;
    machine_give_back(machine, socket->received.bytes);
    for (socket_option *each = socket->options, *next; each; each = next) {
        next = each->next;
        machine_give_back(machine, each);
    }
}

static bool has_name(const network_socket *socket, const socket_address *name) {
    const socket_address *own = &socket->local;
    if (own->inode || name->inode) return own->inode == name->inode;
    return own->path_size == name->path_size && !memcmp(own->path, name->path, own->path_size);
}

static bool covers(endpoint bound, bool is_v6_only, endpoint other) {
    if (bound.is_v6 != other.is_v6) return bound.is_v6 && !bound.host && !is_v6_only;
    return !bound.host || bound.host == other.host;
}

static bool is_rival(const network_socket *socket, endpoint wanted, const network_socket *other,
                     bool will_listen) {
    if (other == socket || !other->is_bound || other->family == AF_UNIX || other->type != socket->type ||
        other->local.inet.port != wanted.port || (socket->reuses_port && other->reuses_port))
        return false;
    if (other->state != SOCKET_LISTENING &&
        (will_listen || (socket->reuses_address && other->reuses_address)))
        return false;
    return covers(other->local.inet, other->is_v6_only, wanted) ||
           covers(wanted, socket->is_v6_only, other->local.inet);
}

static bool is_in_use(const network_socket *socket, const socket_address *wanted, bool will_listen) {
    FOR_EACH_SOCKET(other, socket->handle.machine)
        if (socket->family == AF_UNIX
                ? other != socket && other->family == AF_UNIX && other->is_bound && has_name(other, wanted)
                : is_rival(socket, wanted->inet, other, will_listen))
            return true;
    return false;
}

int socket_bind(network_socket *socket, const socket_address *address) {
    machine *machine = socket->handle.machine;
    socket_address wanted = *address;
    if (socket->is_bound) return -EINVAL;
    if (socket->family != AF_UNIX && node_at_host(machine, wanted.inet.host) != machine->node)
        return -EADDRNOTAVAIL;
    for (int tries = 0; socket->family != AF_UNIX && !address->inet.port && tries < FREE_PORTS; tries++) {
        wanted.inet.port = (uint16_t)(FIRST_FREE_PORT + machine->state.ports++ % FREE_PORTS);
        if (!is_in_use(socket, &wanted, false)) break;
    }
    if (is_in_use(socket, &wanted, false)) return -EADDRINUSE;
    socket->local = wanted;
    socket->is_bound = true;
    return 0;
}

static void bind_to_any_port(network_socket *socket) {
    if (!socket->is_bound && socket->family != AF_UNIX) socket_bind(socket, &socket->local);
}

endpoint socket_source(network_socket *socket, endpoint to) {
    bind_to_any_port(socket);
    endpoint source = socket->local.inet;
    bool stays_inside = !to.host || is_loopback(to.host);
    if (!source.host || !stays_inside)
        source.host = stays_inside ? LOOPBACK_HOST : host_of_node(socket->handle.machine->node);
    source.is_v6 = to.is_v6;
    return source;
}

/* Other nodes also reach what is bound to the loopback address, as if they were on the machine. */
network_socket *socket_bound_to(machine *machine, int family, int type, const socket_address *address) {
    network_socket *found = NULL, *on_loopback = NULL;
    FOR_EACH_SOCKET(each, machine) {
        endpoint own = each->local.inet;
        if (!each->is_bound || each->type != type || (each->family == AF_UNIX) != (family == AF_UNIX) ||
            (type == SOCK_STREAM && each->state != SOCKET_LISTENING))
            continue;
        if (family == AF_UNIX
                ? has_name(each, address)
                : own.port == address->inet.port && covers(own, each->is_v6_only, address->inet))
            found = each;
        else if (family != AF_UNIX && own.port == address->inet.port && !own.is_v6 && is_loopback(own.host) &&
                 !is_loopback(address->inet.host))
            on_loopback = each;
    }
    return found ? found : on_loopback;
}

int socket_listen(network_socket *socket) {
    if (socket->type != SOCK_STREAM) return -EOPNOTSUPP;
    if (socket->state > SOCKET_LISTENING || (socket->family == AF_UNIX && !socket->is_bound)) return -EINVAL;
    bind_to_any_port(socket);
    if (is_in_use(socket, &socket->local, true)) return -EADDRINUSE;
    socket->state = SOCKET_LISTENING;
    socket->is_read_shut = false;
    return 0;
}

void socket_pair(network_socket *first, network_socket *second) {
    first->peer = second->peer = first->handle.machine->node;
    first->connection = second->connection = ++first->handle.machine->state.connections;
    first->has_made_connection = true;
    first->state = second->state = SOCKET_CONNECTED;
    first->remote = second->local;
    second->remote = first->local;
}

int socket_connect(network_socket *socket, const socket_address *address) {
    machine *machine = socket->handle.machine;
    socket_address to = *address;
    if (socket->family != AF_UNIX && !to.inet.host) to.inet.host = LOOPBACK_HOST;
    if (socket->family != AF_UNIX && !node_at_host(machine, to.inet.host)) return -ENETUNREACH;
    if (socket->type == SOCK_STREAM) return stream_connect(socket, &to);
    if (socket->family == AF_UNIX && !socket_bound_to(machine, AF_UNIX, SOCK_DGRAM, &to))
        return -ECONNREFUSED;
    if (socket->family != AF_UNIX) socket->local.inet = socket_source(socket, to.inet);
    socket->remote = to;
    socket->state = SOCKET_CONNECTED;
    return 0;
}

int socket_take_error(network_socket *socket) {
    int error = socket->error;
    socket->error = 0;
    return error;
}

int socket_shut_down(network_socket *socket, int how) {
    if (how < SHUT_RD || how > SHUT_RDWR) return -EINVAL;
    bool is_over = socket->family != AF_UNIX && socket->is_write_shut && socket->has_peer_ended;
    if (socket->state == SOCKET_LISTENING) {
        if (how != SHUT_WR) socket->state = SOCKET_NEW;
    } else if ((socket->state != SOCKET_CONNECTED || is_over) && socket->family != AF_UNIX) {
        return -ENOTCONN;
    } else {
        socket->is_read_shut |= how != SHUT_WR;
        if (how != SHUT_RD && socket->type == SOCK_STREAM) stream_end_writing(socket);
        socket->is_write_shut |= how != SHUT_RD;
    }
    handle_notify(&socket->handle, POLLIN | POLLOUT);
    return 0;
}

ssize_t socket_send(network_socket *socket, const void *bytes, size_t size, const socket_address *to) {
    return socket->type == SOCK_STREAM ? stream_send(socket, bytes, size)
                                       : datagram_send(socket, bytes, size, to);
}

ssize_t socket_receive(network_socket *socket, void *bytes, size_t size, int flags, socket_address *from) {
    return socket->type == SOCK_STREAM ? stream_receive(socket, bytes, size, flags)
                                       : datagram_receive(socket, bytes, size, flags, from);
}

const char *socket_name_write(const network_socket *socket, ao_node *to, uint16_t port, const void *bytes,
                              size_t size) {
    static ao_text type;
    const machine *machine = socket->handle.machine;
    const cluster *cluster = machine->cluster;
    bool is_stream = socket->type == SOCK_STREAM;
    ao_write write = {ao_name(machine->node), ao_name(to), socket->local.inet.port, port, bytes, size};
    const char *name = cluster->name_write ? cluster->name_write(&write, cluster->namer_user) : NULL;
    if (!name || !*name) return is_stream ? "tcp.data" : "udp.data";
    ao_text_clear(&type);
    ao_text_add(&type, is_stream ? "tcp." : "udp.");
    add_plain_name(&type, name);
    return type.bytes;
}

void describe_data(ao_fields *out, const void *bytes, size_t size) {
    char text[SHOWN_BYTES + 1] = "";
    size_t shown = LESSER(size, SHOWN_BYTES);
    bool is_text = true;
    memcpy(text, bytes, shown);
    for (size_t at = 0; at < shown; at++)
        is_text &= (text[at] >= ' ' && text[at] <= '~') || (text[at] && strchr("\t\r\n", text[at]));
    if (is_text)
        ao_field_text(out, "data", text);
    else
        ao_field_bytes(out, "data", text, shown);
    if (size > shown) ao_field_int(out, "size", (int64_t)size);
}
