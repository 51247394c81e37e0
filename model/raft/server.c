/* Starts libraft in a node, and passes it ticks, messages, finished writes and commands. */
#include "server.h"

#include "checks.h"

#include <anyorder/host.h>
#include <string.h>

enum { HEARTBEAT_MS = 20, ELECTION_MS = 60, CLOSING_COMMAND = -1 };

const char *server_name(raft_id id) {
    static const char *const names[SERVERS] = {"server1", "server2", "server3"};
    return names[id - 1];
}

static void expect_success(int status, const char *call) {
    ao_assert(status == 0, "library calls succeed", "%s: %s", call, raft_strerror(status));
}

/* ---- What libraft calls, besides the disk and the network ---- */

static int init_io(struct raft_io *io, raft_id id, const char *address) {
    (void)io, (void)id, (void)address;
    return 0;
}

static int start_io(struct raft_io *io, unsigned tick_ms, raft_io_tick_cb tick, raft_io_recv_cb receive) {
    struct server *server = io->impl;
    server->tick = tick;
    server->network.receive = receive;
    ao_timer_set(ao_self(), "Tick", .after_us = AO_MS(tick_ms), .periodic = true);
    return 0;
}

static raft_time time_ms(struct raft_io *io) {
    (void)io;
    return (raft_time)(ao_now() / AO_MS(1));
}

static int random_between(struct raft_io *io, int low, int high) {
    (void)io;
    return low + (int)ao_random(ao_self(), "election", (uint64_t)(high - low));
}

static int apply(struct raft_fsm *machine, const struct raft_buffer *buffer, void **result) {
    struct server *server = machine->data;
    raft_index index = raft_last_applied(&server->raft) + 1;
    int64_t command = 0;
    memcpy(&command, buffer->base, sizeof command);
    if (index <= MAX_ENTRIES) server->applied[index] = command;
    if (command == CLOSING_COMMAND) server->closed = true;
    check_applied(ao_self(), index, command);
    *result = NULL;
    return 0;
}

static void log_library_line(struct raft_tracer *tracer, const char *file, int line, const char *message) {
    (void)tracer;
    ao_log("%s:%d %s", file, line, message);
}

/* ---- Starting ---- */

static void bootstrap_once(struct raft *raft) {
    struct raft_configuration configuration;
    raft_configuration_init(&configuration);
    for (raft_id id = 1; id <= SERVERS; id++)
        expect_success(raft_configuration_add(&configuration, id, server_name(id), RAFT_VOTER),
                       "raft_configuration_add");
    int status = raft_bootstrap(raft, &configuration);
    if (status != RAFT_CANTBOOTSTRAP) expect_success(status, "raft_bootstrap");
    raft_configuration_close(&configuration);
}

static void start(ao_node *node) {
    struct server *server = ao_state(node);
    server->io = (struct raft_io){.version = 1,
                                  .impl = server,
                                  .init = init_io,
                                  .start = start_io,
                                  .time = time_ms,
                                  .random = random_between};
    disk_attach(&server->disk, &server->io);
    network_attach(&server->network, &server->io);
    server->machine = (struct raft_fsm){.version = 1, .data = server, .apply = apply};
    server->tracer = (struct raft_tracer){.enabled = ao_tracing() && ao_option_has("log", "library"),
                                          .emit = log_library_line};

    struct raft *raft = &server->raft;
    expect_success(raft_init(raft, &server->io, &server->machine, raft->id, ao_name(node)), "raft_init");
    raft->tracer = &server->tracer;
    raft_set_heartbeat_timeout(raft, HEARTBEAT_MS);
    raft_set_election_timeout(raft, ELECTION_MS);
    bootstrap_once(raft);
    expect_success(raft_start(raft), "raft_start");
}

/* ---- Handlers ---- */

static void forget_request(struct raft_apply *request, int status, void *result) {
    (void)status, (void)result;
    raft_free(request);
}

static void submit(struct server *server, int64_t command) {
    struct raft_buffer buffer = {raft_malloc(sizeof command), sizeof command};
    memcpy(buffer.base, &command, sizeof command);
    struct raft_apply *request = raft_calloc(1, sizeof *request);
    expect_success(raft_apply(&server->raft, request, &buffer, 1, forget_request), "raft_apply");
}

/* Every handler ends here, once the library has returned. */
static void end_step(struct server *server) {
    struct raft *raft = &server->raft;
    if (server->waiting && raft_state(raft) == RAFT_LEADER) {
        submit(server, server->waiting);
        server->waiting = 0;
    }
    if (server->closing && raft_state(raft) == RAFT_LEADER && server->closing_term != raft->current_term) {
        server->closing_term = raft->current_term;
        submit(server, CLOSING_COMMAND);
    }
    network_confirm_sends(&server->network);
    ao_feature("role", (uint64_t)raft_state(raft) * SERVERS + raft->id);
}

/* The clocks stop once the goal is reached, which spares the run its settle time. */
static void on_tick(ao_node *node, const ao_message *timer) {
    struct server *server = ao_state(node);
    if (server->closed && all_servers_closed(ao_current_world())) {
        ao_timer_cancel(node, .id = timer->id);
        return;
    }
    server->tick(&server->io);
    end_step(server);
}

static void on_message(ao_node *node, const ao_message *message) {
    network_receive(node, message);
    end_step(ao_state(node));
}

static void on_written(ao_node *node, const ao_message *message) {
    disk_finish_write(node, message);
    end_step(ao_state(node));
}

static void on_submit(ao_node *node, const ao_message *command) {
    struct server *server = ao_state(node);
    server->waiting = ao_argument_int(command, "command");
    end_step(server);
}

static void on_close(ao_node *node, const ao_message *command) {
    (void)command;
    struct server *server = ao_state(node);
    server->closing = true;
    end_step(server);
}

/* ---- Fields ---- */

static void show_number(ao_fields *out, const char *name, unsigned long long value) {
    ao_field_varies(out);
    ao_field_int(out, name, (int64_t)value);
}

static void show_stored_log(ao_node *node, ao_fields *out) {
    size_t count = 0;
    const struct flat_entry *log = disk_log(node, &count);
    ao_field_varies(out);
    ao_field_open(out, "disk", AO_LIST);
    for (size_t index = 0; index < count; index++) ao_field_int(out, NULL, entry_command(&log[index]));
    ao_field_close(out);
}

static void fields(ao_node *node, ao_fields *out) {
    static const char *const roles[] = {[RAFT_UNAVAILABLE] = "unavailable",
                                        [RAFT_FOLLOWER] = "follower",
                                        [RAFT_CANDIDATE] = "candidate",
                                        [RAFT_LEADER] = "leader"};
    struct server *server = ao_state(node);
    raft_id leader = 0;
    const char *address = NULL;
    raft_leader(&server->raft, &leader, &address);
    ao_field_varies(out);
    ao_field_text(out, "role", roles[raft_state(&server->raft)]);
    show_number(out, "term", server->raft.current_term);
    show_number(out, "leader", leader);
    show_number(out, "last", raft_last_index(&server->raft));
    show_number(out, "commit", server->raft.commit_index);
    show_stored_log(node, out);
}

void server_add(ao_world *world, raft_id id, bool slow_disk) {
    struct server initial = {.raft.id = id, .disk.slow = slow_disk};
    ao_node *node = ao_add_node(world, server_name(id), .state_size = sizeof initial,
                                .initial_state = &initial, .start = start, .fields = fields);
    ao_on(node, "Tick", on_tick);
    ao_on(node, "Written", on_written);
    ao_on(node, "Submit", on_submit, .optional = true);
    ao_on(node, "Close", on_close);
    ao_on(node, "*", on_message, .describe = network_describe);
}
