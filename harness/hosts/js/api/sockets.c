/* The machine's sockets by number, for library/node/net.js. No call waits. A failure is a negative errno. */
#include "js/api/functions.h"
#include "js/runtime/world.h"
#include "machine/net/socket.h"

#include <arpa/inet.h>

static void call_poller(js_state *js, void *unused) {
    (void)unused;
    CALL_HOOK(js, "pollSockets", JS_UNDEFINED);
}

static void poll_sockets(machine *machine) {
    if (machine->state.user) js_run(&((js_node *)machine->host)->state, IN_HANDLER, call_poller, NULL);
}

static JSValue use_sockets(js_state *js, JSValue *argument) {
    (void)argument;
    if (js->world && js->phase & (IN_FILE | IN_SETUP | IN_NODE)) ao_use_transports(ao_current_world());
    return JS_UNDEFINED;
}

static machine *own_machine(js_state *js) {
    machine *machine = machine_of(own_node(js));
    machine->host = js->node;
    machine->on_change = poll_sockets;
    if (!machine->state.user) machine->state.user = machine_take(machine, sizeof(descriptors));
    return machine;
}

static network_socket *socket_numbered(js_state *js, JSValue number) {
    handle *found = descriptors_find(own_machine(js)->state.user, JS_VALUE_GET_INT(number));
    if (!found) js_mistake(js, "the socket is closed");
    return as_socket(found);
}

/* From a host and a port. */
static bool read_address(js_state *js, const JSValue *argument, socket_address *address) {
    int64_t port = js_integer(js, argument[1], "port");
    if (port < 0 || port > UINT16_MAX) js_refuse(js, argument[1], "port", "from 0 to 65535");
    *address = (socket_address){.inet.port = (uint16_t)port};
    return is_absent(argument[0]) ||
           host_look_up(own_machine(js), js_text(js, argument[0], "host"), &address->inet.host);
}

static JSValue make_endpoint(js_state *js, endpoint endpoint) {
    char dotted[INET_ADDRSTRLEN];
    JSValue made = js_object(js);
    js_put(js, made, "address",
           js_string(js, inet_ntop(AF_INET, &(uint32_t){htonl(endpoint.host)}, dotted, sizeof dotted)));
    js_put(js, made, "family", js_string(js, "IPv4"));
    js_put(js, made, "port", js_number(js, endpoint.port));
    return made;
}

static JSValue open_socket(js_state *js, JSValue *argument) {
    int type = JS_ToBool(js->context, argument[0]) ? SOCK_DGRAM : SOCK_STREAM;
    network_socket *opened = socket_open(own_machine(js), AF_INET, type);
    opened->reuses_address = type == SOCK_STREAM; /* as Node has it */
    return js_number(js, number_handle(&opened->handle));
}

static JSValue close_socket(js_state *js, JSValue *argument) {
    network_socket *socket = socket_numbered(js, argument[0]);
    socket->resets_on_close = JS_ToBool(js->context, argument[1]);
    network_wake_if_inside(socket, &socket->remote);
    return js_number(js, descriptors_close(own_machine(js)->state.user, JS_VALUE_GET_INT(argument[0])));
}

static JSValue listen_socket(js_state *js, JSValue *argument) {
    network_socket *socket = socket_numbered(js, argument[0]);
    socket_address address;
    int error = read_address(js, argument + 1, &address) ? socket_bind(socket, &address) : -ENOENT;
    return js_number(js, error || socket->type != SOCK_STREAM ? error : socket_listen(socket));
}

static JSValue accept_socket(js_state *js, JSValue *argument) {
    network_socket *accepted;
    int error = socket_accept(socket_numbered(js, argument[0]), &accepted);
    return js_number(js, error ? error : number_handle(&accepted->handle));
}

/* It is repeated until the connection has been made or refused. */
static JSValue connect_socket(js_state *js, JSValue *argument) {
    network_socket *socket = socket_numbered(js, argument[0]);
    socket_address address;
    if (!read_address(js, argument + 1, &address)) return js_number(js, -ENOENT);
    if (!socket->was_connecting) network_wake_if_inside(socket, &address);
    int result = socket->was_connecting ? socket_finish_connect(socket) : socket_connect(socket, &address);
    socket->was_connecting = result == -EINPROGRESS || result == -EAGAIN;
    return js_number(js, socket->was_connecting ? -EAGAIN : result);
}

static JSValue send_bytes(js_state *js, JSValue *argument) {
    network_socket *socket = socket_numbered(js, argument[0]);
    socket_address address = socket->remote;
    size_t size;
    const char *bytes = js_bytes(js, argument[1], &size);
    bool has_address = !is_absent(argument[2]);
    if (has_address && !read_address(js, argument + 2, &address)) return js_number(js, -ENOENT);
    network_wake_if_inside(socket, &address);
    return js_number(js, socket_send(socket, bytes, size, has_address ? &address : NULL));
}

/* Gives all that has come, or one datagram with its sender; 0 at the end of a stream. */
static JSValue receive_bytes(js_state *js, JSValue *argument) {
    static ao_text bytes;
    network_socket *socket = socket_numbered(js, argument[0]);
    socket_address from;
    ao_text_clear(&bytes);
    ao_text_reserve(&bytes, socket->received.size + 1);
    ssize_t size = socket_receive(socket, bytes.bytes, socket->received.size + 1, 0, &from);
    if (size < 0 || (!size && socket->type == SOCK_STREAM)) return js_number(js, size);
    network_wake_if_inside(socket, &socket->remote);
    JSValue received = socket->type == SOCK_STREAM ? js_object(js) : make_endpoint(js, from.inet);
    js_put(js, received, "bytes", js_byte_array(js, bytes.bytes, (size_t)size));
    return received;
}

static JSValue shut_down(js_state *js, JSValue *argument) {
    network_socket *socket = socket_numbered(js, argument[0]);
    network_wake_if_inside(socket, &socket->remote);
    return js_number(js, socket_shut_down(socket, SHUT_WR));
}

static JSValue address_of(js_state *js, JSValue *argument) {
    const network_socket *socket = socket_numbered(js, argument[0]);
    return make_endpoint(js, JS_ToBool(js->context, argument[1]) ? socket->remote.inet : socket->local.inet);
}

static JSValue keep_alive(js_state *js, JSValue *argument) {
    network_socket *socket = socket_numbered(js, argument[0]);
    int64_t after_us = js_integer(js, argument[2], NULL);
    socket->keeps_alive = JS_ToBool(js->context, argument[1]);
    if (after_us > 0) socket->keepalive_us = after_us;
    return JS_UNDEFINED;
}

/* The name of the JavaScript node at that host; false for another kind of node, and undefined for none. */
static JSValue node_at(js_state *js, JSValue *argument) {
    const char *name = js_text(js, argument[0], NULL);
    for (const js_node *node = js->world->nodes; node; node = node->next)
        if (!strcmp(node->name, name)) return argument[0];
    machine *machine = machine_of(own_node(js));
    uint32_t host;
    const ao_node *found = host_look_up(machine, name, &host) ? node_at_host(machine, host) : NULL;
    for (const js_node *node = js->world->nodes; node; node = node->next)
        if (node->handle == found) return js_string(js, node->name);
    return found ? JS_FALSE : JS_UNDEFINED;
}

const js_function js_socket_functions[] = {{"useSockets", use_sockets, ANYWHERE},
                                           {"socketOpen", open_socket, IN_HANDLER},
                                           {"socketClose", close_socket, IN_HANDLER},
                                           {"socketListen", listen_socket, IN_HANDLER},
                                           {"socketAccept", accept_socket, IN_HANDLER},
                                           {"socketConnect", connect_socket, IN_HANDLER},
                                           {"socketSend", send_bytes, IN_HANDLER},
                                           {"socketReceive", receive_bytes, IN_HANDLER},
                                           {"socketShutDown", shut_down, IN_HANDLER},
                                           {"socketAddress", address_of, IN_HANDLER},
                                           {"socketKeepAlive", keep_alive, IN_HANDLER},
                                           {"nodeAt", node_at, IN_HANDLER},
                                           {0}};
