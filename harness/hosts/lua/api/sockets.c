/* The machine's sockets by number, for library/socket.lua. No call waits. A failure gives nil and LuaSocket's
 * word. */
#include "lua/api/machine.h"
#include "lua/runtime/node.h"

#include "machine/net/socket.h"

#include <arpa/inet.h>

static const char wakers_key;

static void call_wakers(lua_State *lua, void *unused) {
    (void)unused;
    state *state = state_of(lua);
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &wakers_key) == LUA_TNIL) return;
    for (lua_Integer at = 1; lua_rawgeti(lua, -1, at) != LUA_TNIL; at++) {
        lua_xmove(lua, state->spare, 1);
        node_run_spare(state, 0);
    }
}

static void wake_waiters(machine *machine) {
    if (machine->state.user) state_run(&((node *)machine->host)->state, IN_HANDLER, call_wakers, NULL);
}

/* Takes a function that is called whenever a socket may have become ready. */
static int use_sockets(lua_State *lua) {
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &wakers_key) == LUA_TNIL) {
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &wakers_key);
    }
    lua_pushvalue(lua, 1);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    if (state_of(lua)->world) ao_use_transports(ao_current_world());
    return 0;
}

machine *own_machine(lua_State *lua) {
    machine *machine = machine_of(state_of(lua)->node->handle);
    machine->host = state_of(lua)->node;
    machine->on_change = wake_waiters;
    if (!machine->state.user) machine->state.user = machine_take(machine, sizeof(descriptors));
    return machine;
}

handle *handle_argument(lua_State *lua) {
    handle *found = descriptors_find(own_machine(lua)->state.user, (int)lua_tointeger(lua, 1));
    if (!found) mistake(lua, "the socket or file is closed");
    return found;
}

static network_socket *socket_argument(lua_State *lua) {
    return as_socket(handle_argument(lua));
}

static int give(lua_State *lua, int64_t result) {
    static const char *const words[] = {[EAGAIN] = "timeout",
                                        [EINPROGRESS] = "timeout",
                                        [EALREADY] = "timeout",
                                        [EPIPE] = "closed",
                                        [ECONNRESET] = "closed",
                                        [ECONNABORTED] = "closed",
                                        [ECONNREFUSED] = "connection refused",
                                        [EADDRINUSE] = "address already in use",
                                        [EISCONN] = "already connected",
                                        [ENOENT] = "host not found"};
    if (result >= 0) return lua_pushinteger(lua, result), 1;
    lua_pushnil(lua);
    lua_pushstring(lua, (size_t)-result < COUNT_OF(words) && words[-result] ? words[-result]
                                                                            : strerror((int)-result));
    return 2;
}

static int give_socket(lua_State *lua, network_socket *socket) {
    return give(lua, number_handle(&socket->handle));
}

static int push_endpoint(lua_State *lua, endpoint endpoint) {
    char dotted[INET_ADDRSTRLEN];
    lua_pushstring(lua, inet_ntop(AF_INET, &(uint32_t){htonl(endpoint.host)}, dotted, sizeof dotted));
    lua_pushinteger(lua, endpoint.port);
    return 2;
}

/* A host and a port, at that index and the next. */
static bool read_address(lua_State *lua, int index, socket_address *address) {
    const char *host = lua_tostring(lua, index);
    lua_Integer port = lua_isnumber(lua, index + 1) ? lua_tointeger(lua, index + 1) : -1;
    if (!host || port < 0 || port > UINT16_MAX)
        mistake(lua, "an address is a host's name and a port from 0 to 65535");
    *address = (socket_address){.inet.port = (uint16_t)port};
    return !strcmp(host, "*") || host_look_up(own_machine(lua), host, &address->inet.host);
}

static int open_socket(lua_State *lua) {
    return give_socket(
        lua, socket_open(own_machine(lua), AF_INET, lua_toboolean(lua, 1) ? SOCK_DGRAM : SOCK_STREAM));
}

static int close_socket(lua_State *lua) {
    network_socket *socket = socket_argument(lua);
    network_wake_if_inside(socket, &socket->remote);
    return give(lua, descriptors_close(own_machine(lua)->state.user, (int)lua_tointeger(lua, 1)));
}

static int bind_socket(lua_State *lua) {
    socket_address address;
    return give(lua, read_address(lua, 2, &address) ? socket_bind(socket_argument(lua), &address) : -ENOENT);
}

static int listen_socket(lua_State *lua) {
    return give(lua, socket_listen(socket_argument(lua)));
}

static int accept_socket(lua_State *lua) {
    network_socket *accepted;
    int error = socket_accept(socket_argument(lua), &accepted);
    return error ? give(lua, error) : give_socket(lua, accepted);
}

/* It is repeated until the connection has been made or refused. */
static int connect_socket(lua_State *lua) {
    network_socket *socket = socket_argument(lua);
    socket_address address;
    if (!read_address(lua, 2, &address)) return give(lua, -ENOENT);
    network_wake_if_inside(socket, &address);
    int result = socket->was_connecting ? socket_finish_connect(socket) : socket_connect(socket, &address);
    socket->was_connecting = result == -EINPROGRESS || result == -EAGAIN;
    return give(lua, result);
}

static int send_bytes(lua_State *lua) {
    network_socket *socket = socket_argument(lua);
    socket_address address = socket->remote;
    size_t size;
    const char *bytes = lua_tolstring(lua, 2, &size);
    bool has_address = !lua_isnoneornil(lua, 3);
    if (has_address && !read_address(lua, 3, &address)) return give(lua, -ENOENT);
    network_wake_if_inside(socket, &address);
    return give(lua, socket_send(socket, bytes, size, has_address ? &address : NULL));
}

/* Gives all that has come, or one datagram with its sender. After a reset, a third result is true. */
static int receive_bytes(lua_State *lua) {
    static ao_text bytes;
    network_socket *socket = socket_argument(lua);
    socket_address from;
    ao_text_clear(&bytes);
    ao_text_reserve(&bytes, socket->received.size + 1);
    ssize_t size = socket_receive(socket, bytes.bytes, socket->received.size + 1, 0, &from);
    if (size == -ECONNRESET) return give(lua, size) + (lua_pushboolean(lua, true), 1);
    if (size < 0 || (!size && socket->type == SOCK_STREAM)) return give(lua, size ? size : -EPIPE);
    network_wake_if_inside(socket, &socket->remote);
    lua_pushlstring(lua, bytes.bytes, (size_t)size);
    return socket->type == SOCK_STREAM ? 1 : 1 + push_endpoint(lua, from.inet);
}

static int shut_down(lua_State *lua) {
    static const char *const ways[] = {[SHUT_RD] = "receive", [SHUT_WR] = "send", [SHUT_RDWR] = "both", NULL};
    network_socket *socket = socket_argument(lua);
    network_wake_if_inside(socket, &socket->remote);
    return give(lua, socket_shut_down(socket, (int)choose(lua, "side of a socket called",
                                                          luaL_optstring(lua, 2, "both"), ways)));
}

/* For writing if the second argument is true. */
static int is_ready(lua_State *lua) {
    lua_pushboolean(lua, !!(handle_poll(&socket_argument(lua)->handle) &
                            ((lua_toboolean(lua, 2) ? POLLOUT : POLLIN) | POLLERR | POLLHUP)));
    return 1;
}

/* The peer's if the second argument is true. */
static int address_of(lua_State *lua) {
    const network_socket *socket = socket_argument(lua);
    if (!lua_toboolean(lua, 2)) return push_endpoint(lua, socket->local.inet);
    return socket->state == SOCKET_CONNECTED ? push_endpoint(lua, socket->remote.inet) : give(lua, -ENOTCONN);
}

/* The others only tune a real network. */
static int set_option(lua_State *lua) {
    network_socket *socket = socket_argument(lua);
    const char *name = luaL_checkstring(lua, 2);
    if (!strcmp(name, "reuseaddr")) socket->reuses_address = lua_toboolean(lua, 3);
    if (!strcmp(name, "reuseport")) socket->reuses_port = lua_toboolean(lua, 3);
    if (!strcmp(name, "keepalive")) socket->keeps_alive = lua_toboolean(lua, 3);
    if (!strcmp(name, "linger")) socket->resets_on_close = lua_toboolean(lua, 3);
    if (!strcmp(name, "tcp-keepidle") && lua_tointeger(lua, 3) > 0)
        socket->keepalive_us = AO_SECONDS(LESSER(lua_tointeger(lua, 3), INT32_MAX));
    return give(lua, 1);
}

static int look_up(lua_State *lua) {
    socket_address address;
    lua_settop(lua, 1);
    lua_pushinteger(lua, 0);
    return read_address(lua, 1, &address) ? push_endpoint(lua, address.inet) : give(lua, -ENOENT);
}

const api_function socket_functions[] = {{"use_sockets", use_sockets, ANYWHERE},
                                         {"socket_open", open_socket, IN_HANDLER},
                                         {"socket_close", close_socket, IN_HANDLER},
                                         {"socket_bind", bind_socket, IN_HANDLER},
                                         {"socket_listen", listen_socket, IN_HANDLER},
                                         {"socket_accept", accept_socket, IN_HANDLER},
                                         {"socket_connect", connect_socket, IN_HANDLER},
                                         {"socket_send", send_bytes, IN_HANDLER},
                                         {"socket_receive", receive_bytes, IN_HANDLER},
                                         {"socket_shut_down", shut_down, IN_HANDLER},
                                         {"socket_is_ready", is_ready, IN_HANDLER},
                                         {"socket_address", address_of, IN_HANDLER},
                                         {"socket_set_option", set_option, IN_HANDLER},
                                         {"look_up", look_up, IN_HANDLER},
                                         {0}};
