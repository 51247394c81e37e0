/* The sockets of anyorder/program.h, which wait on a blocking node's own stack. */
#include "machine/exchange.h"
#include "machine/net/socket.h"

#include <anyorder/blocking.h>

typedef struct call {
    ao_site site;
    const char *name;
    machine *machine; /* NULL after a mistake */
    int64_t end_us;
} call;

void ao_use_sockets(ao_world *world) {
    cluster_open(world);
    ao_use_transports(world);
}

void ao_name_writes(ao_world *world, ao_write_namer namer, void *user) {
    cluster *cluster = cluster_open(world);
    cluster->name_write = namer;
    cluster->namer_user = user;
}

static void unblock(machine *machine) {
    ao_unblock(machine->node);
}

/* False at the timeout. */
static bool wait_for_change(const call *call) {
    ao_node *node = call->machine->node;
    int64_t left_us = call->end_us == NEVER ? 0 : call->end_us - ao_monotonic_clock(node);
    return (call->end_us == NEVER || left_us > 0) && ao_block_at(call->site, node, call->name, left_us);
}

/* Code that a crash has cut short runs no further than its next call. */
static call begin(ao_site site, ao_node *node, const char *name, int64_t timeout_us) {
    call call = {site, name, node == ao_self() ? machine_of(node) : NULL,
                 timeout_us ? ao_monotonic_clock(node) + timeout_us : NEVER};
    if (!call.machine) {
        ao_end_run(site, AO_MISTAKE, NULL,
                   "a node can use only its own sockets, and set-up must call ao_use_sockets()");
        return call;
    }
    if (!ao_counts()) ao_block_at(site, node, name, 0);
    call.machine->on_change = unblock;
    if (!call.machine->state.user) call.machine->state.user = machine_take(call.machine, sizeof(descriptors));
    return call;
}

static network_socket *find(const call *call, int number) {
    handle *found = call->machine ? descriptors_find(call->machine->state.user, number) : NULL;
    if (!found) ao_end_run(call->site, AO_MISTAKE, NULL, "%d is no open socket of this node", number);
    return found ? as_socket(found) : NULL;
}

static int number_unless(int error, network_socket *socket) {
    descriptors *table = socket->handle.machine->state.user;
    if (!error) return descriptors_put(table, descriptors_first_free(table, 1), &socket->handle, false);
    handle_close(&socket->handle);
    return error;
}

static int connect_to(const call *call, network_socket *socket, const char *host, uint16_t port) {
    socket_address address = {.inet.port = port};
    if (host && host_look_up(call->machine, host, &address.inet.host))
        return socket_connect(socket, &address);
    ao_find_at(call->site, host);
    return -EHOSTUNREACH;
}

int ao_tcp_connect_at(ao_site site, ao_node *node, const char *host, uint16_t port, int64_t timeout_us) {
    call call = begin(site, node, "connect", timeout_us);
    if (!call.machine) return -EINVAL;
    network_socket *socket = socket_open(call.machine, AF_INET, SOCK_STREAM);
    int error = connect_to(&call, socket, host, port);
    if (error == -EINPROGRESS)
        while ((error = socket_finish_connect(socket)) == -EAGAIN && wait_for_change(&call)) continue;
    return number_unless(error == -EAGAIN ? -ETIMEDOUT : error, socket);
}

int ao_tcp_listen_at(ao_site site, ao_node *node, uint16_t port) {
    call call = begin(site, node, "listen", 0);
    if (!call.machine) return -EINVAL;
    network_socket *socket = socket_open(call.machine, AF_INET, SOCK_STREAM);
    socket->reuses_address = true;
    int error = socket_bind(socket, &(socket_address){.inet.port = port});
    return number_unless(error ? error : socket_listen(socket), socket);
}

int ao_tcp_accept_at(ao_site site, ao_node *node, int listener, int64_t timeout_us) {
    call call = begin(site, node, "accept", timeout_us);
    for (network_socket *socket, *accepted; (socket = find(&call, listener));) {
        int error = socket_accept(socket, &accepted);
        if (error != -EAGAIN) return error ? error : number_unless(0, accepted);
        if (!wait_for_change(&call)) return -ETIMEDOUT;
    }
    return -EBADF;
}

int ao_udp_open_at(ao_site site, ao_node *node, uint16_t own_port, const char *host, uint16_t port) {
    call call = begin(site, node, "open", 0);
    if (!call.machine) return -EINVAL;
    network_socket *socket = socket_open(call.machine, AF_INET, SOCK_DGRAM);
    int error = socket_bind(socket, &(socket_address){.inet.port = own_port});
    return number_unless(error ? error : connect_to(&call, socket, host, port), socket);
}

int64_t ao_socket_send_at(ao_site site, ao_node *node, int socket, const void *bytes, size_t size,
                          int64_t timeout_us) {
    call call = begin(site, node, "send", timeout_us);
    size_t done = 0;
    for (network_socket *found; (found = find(&call, socket));) {
        ssize_t sent = socket_send(found, (const char *)bytes + done, size - done, NULL);
        if (sent < 0 && sent != -EAGAIN) return sent;
        if (sent >= 0 && (done += (size_t)sent) == size) return (int64_t)size;
        if (sent < 0 && !wait_for_change(&call)) return -ETIMEDOUT;
    }
    return -EBADF;
}

int64_t ao_socket_receive_at(ao_site site, ao_node *node, int socket, void *bytes, size_t size,
                             int64_t timeout_us) {
    call call = begin(site, node, "receive", timeout_us);
    for (network_socket *found; (found = find(&call, socket));) {
        ssize_t got = socket_receive(found, bytes, size, 0, NULL);
        if (got != -EAGAIN) return got;
        if (!wait_for_change(&call)) return -ETIMEDOUT;
    }
    return -EBADF;
}

void ao_socket_close_at(ao_site site, ao_node *node, int socket) {
    call call = begin(site, node, "close", 0);
    if (find(&call, socket)) descriptors_close(call.machine->state.user, socket);
}
