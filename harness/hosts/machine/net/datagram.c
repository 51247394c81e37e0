/* Datagrams, which their link may lose or repeat like any message. */
#include "machine/exchange.h"
#include "machine/net/network.h"

enum { LARGEST_DATAGRAM = 65507, QUEUE_LIMIT = 208 << 10 };

typedef struct datagram {
    uint32_t from_host, to_host;
    uint16_t from_port, to_port;
} datagram;

/* What stands before each datagram in a socket's queue. */
typedef struct queued {
    size_t size;
    socket_address from;
} queued;

static bool has_room(const network_socket *socket) {
    return socket->received.size < QUEUE_LIMIT;
}

static void enqueue(network_socket *socket, const socket_address *from, const void *bytes, size_t size) {
    endpoint wanted = socket->remote.inet;
    bool is_from_another = socket->family != AF_UNIX && socket->state == SOCKET_CONNECTED &&
                           (wanted.host != from->inet.host || wanted.port != from->inet.port);
    if (is_from_another || !has_room(socket)) return;
    byte_queue_add(socket->handle.machine, &socket->received, &(queued){size, *from}, sizeof(queued));
    byte_queue_add(socket->handle.machine, &socket->received, bytes, size);
    handle_notify(&socket->handle, POLLIN);
}

static void handle_datagram(ao_node *node, const ao_message *message) {
    machine *machine = machine_of(node);
    const datagram *head = message->payload;
    if (!message->from || message->size < sizeof *head) {
        ao_end_run(NO_SITE, AO_MISTAKE, NULL,
                   "%s got \"%s\", but types that start with \"udp.\" are anyorder's own", ao_name(node),
                   message->type);
        return;
    }
    network_socket *socket = socket_bound_to(
        machine, AF_INET, SOCK_DGRAM, &(socket_address){.inet = {head->to_host, head->to_port, false}});
    if (!socket) return;
    enqueue(socket, &(socket_address){.inet = {head->from_host, head->from_port, false}}, head + 1,
            message->size - sizeof *head);
    if (machine->on_change) machine->on_change(machine);
}

static void describe_datagram(const ao_message *message, ao_fields *out) {
    const datagram *head = message->payload;
    if (message->size < sizeof *head) return;
    ao_field_int(out, "port", head->to_port);
    describe_data(out, head + 1, message->size - sizeof *head);
}

const ao_transport datagram_transport = {
    .prefix = "udp.", .handler = {.handle = handle_datagram, .describe = describe_datagram}};

static network_socket *unix_receiver(const network_socket *socket, const socket_address *to) {
    if (to || !socket->connection)
        return socket_bound_to(socket->handle.machine, AF_UNIX, SOCK_DGRAM, to ? to : &socket->remote);
    FOR_EACH_SOCKET(each, socket->handle.machine)
        if (each != socket && each->family == AF_UNIX && each->connection == socket->connection) return each;
    return NULL;
}

static ssize_t send_inside(network_socket *socket, const void *bytes, size_t size, const socket_address *to) {
    network_socket *receiver = unix_receiver(socket, to);
    if (!receiver) return -ECONNREFUSED;
    if (!has_room(receiver)) return -EAGAIN;
    enqueue(receiver, &socket->local, bytes, size);
    return (ssize_t)size;
}

ssize_t datagram_send(network_socket *socket, const void *bytes, size_t size, const socket_address *to) {
    static ao_text payload;
    machine *machine = socket->handle.machine;
    if (!to && socket->state != SOCKET_CONNECTED)
        return socket->family == AF_UNIX ? -ENOTCONN : -EDESTADDRREQ;
    if (size > (socket->family == AF_UNIX ? QUEUE_LIMIT : LARGEST_DATAGRAM)) return -EMSGSIZE;
    if (socket->error) return -socket_take_error(socket);
    if (socket->is_write_shut) return -EPIPE;
    if (socket->family == AF_UNIX) return send_inside(socket, bytes, size, to);
    endpoint target = (to ? to : &socket->remote)->inet, source = socket_source(socket, target);
    if (!target.port) return -EINVAL;
    if (!target.host) target.host = LOOPBACK_HOST;
    ao_node *node = node_at_host(machine, target.host);
    if (!node) return -ENETUNREACH;
    if (node == machine->node) {
        network_socket *receiver =
            socket_bound_to(machine, AF_INET, SOCK_DGRAM, &(socket_address){.inet = target});
        if (receiver) enqueue(receiver, &(socket_address){.inet = source}, bytes, size);
        if (!receiver && socket->state == SOCKET_CONNECTED) socket->error = ECONNREFUSED;
        return (ssize_t)size;
    }
    const char *type = socket_name_write(socket, node, target.port, bytes, size);
    ao_text_clear(&payload);
    ao_text_add_bytes(&payload, &(datagram){source.host, target.host, source.port, target.port},
                      sizeof(datagram));
    ao_text_add_bytes(&payload, bytes, size);
    machine_send(machine, node, type, payload.bytes, payload.size, true);
    return (ssize_t)size;
}

ssize_t datagram_receive(network_socket *socket, void *bytes, size_t size, int flags, socket_address *from) {
    if (socket->error) return -socket_take_error(socket);
    if (!socket->received.size) return socket->is_read_shut ? 0 : -EAGAIN;
    byte_queue rest = socket->received;
    queued first;
    byte_queue_take(&rest, &first, sizeof first, false);
    size = byte_queue_take(&rest, bytes, LESSER(size, first.size), true);
    if (from) *from = first.from;
    if (!(flags & MSG_PEEK)) byte_queue_take(&socket->received, NULL, sizeof first + first.size, false);
    socket->handle.machine->state.changes++;
    return (ssize_t)(flags & MSG_TRUNC ? first.size : size);
}

static ssize_t read_datagram(handle *self, void *bytes, size_t size) {
    return size ? datagram_receive(as_socket(self), bytes, size, 0, NULL) : 0;
}

static ssize_t write_datagram(handle *self, const void *bytes, size_t size) {
    return datagram_send(as_socket(self), bytes, size, NULL);
}

static unsigned poll_datagram(handle *self) {
    const network_socket *socket = as_socket(self);
    const network_socket *receiver =
        socket->family == AF_UNIX && socket->state == SOCKET_CONNECTED ? unix_receiver(socket, NULL) : NULL;
    return (socket->received.size || socket->is_read_shut ? POLLIN : 0) | (socket->error ? POLLERR : 0) |
           (!receiver || has_room(receiver) ? POLLOUT : 0);
}

static size_t size_of_first(handle *self) {
    queued first = {0};
    byte_queue_take(&as_socket(self)->received, &first, sizeof first, true);
    return first.size;
}

static void close_datagram(handle *self) {
    socket_forget(as_socket(self));
}

const handle_kind datagram_kind = {S_IFSOCK,      read_datagram, write_datagram,
                                   poll_datagram, size_of_first, .close = close_datagram};
