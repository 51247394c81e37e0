/* The pinned bugs of libraft 0.15.0, replayed in the library's own test fixture with no code of anyorder's.
 */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <raft.h>
#include <raft/fixture.h>
#include <string.h>

/* The fixture counts servers from 0, and its election timeouts are about a second. */
enum { SERVERS = 3, PATIENCE_MS = 20000 };

static struct cluster {
    struct raft_fixture fixture;
    struct raft_fsm machines[SERVERS];
    int64_t first_applied[SERVERS]; /* the command at index 2, which follows the configuration */
    struct raft_apply requests[3];
    size_t request_count;
    int (*send)(struct raft_io *, struct raft_io_send *, const struct raft_message *, raft_io_send_cb);
    int replies_to_nobody;
} cluster;

static struct raft_fixture *const fixture = &cluster.fixture;

static int apply(struct raft_fsm *machine, const struct raft_buffer *buffer, void **result) {
    int64_t *first = machine->data;
    if (!*first) memcpy(first, buffer->base, sizeof *first);
    *result = NULL;
    return 0;
}

static int start_with_leader_0(void **state) {
    (void)state;
    memset(&cluster, 0, sizeof cluster);
    assert_int_equal(raft_fixture_initialize(fixture), 0);
    for (unsigned server = 0; server < SERVERS; server++) {
        cluster.machines[server] =
            (struct raft_fsm){.version = 1, .data = &cluster.first_applied[server], .apply = apply};
        assert_int_equal(raft_fixture_grow(fixture, &cluster.machines[server]), 0);
    }
    struct raft_configuration configuration;
    assert_int_equal(raft_fixture_configuration(fixture, SERVERS, &configuration), 0);
    assert_int_equal(raft_fixture_bootstrap(fixture, &configuration), 0);
    raft_configuration_close(&configuration);
    assert_int_equal(raft_fixture_start(fixture), 0);
    assert_true(raft_fixture_step_until_has_leader(fixture, PATIENCE_MS));
    assert_int_equal(raft_fixture_leader_index(fixture), 0);
    return 0;
}

static int stop(void **state) {
    (void)state;
    raft_fixture_close(fixture);
    return 0;
}

static void submit(unsigned server, int64_t command) {
    struct raft_buffer buffer = {raft_malloc(sizeof command), sizeof command};
    memcpy(buffer.base, &command, sizeof command);
    struct raft_apply *request = &cluster.requests[cluster.request_count++];
    assert_int_equal(raft_apply(raft_fixture_get(fixture, server), request, &buffer, 1, NULL), 0);
}

static void cut(unsigned one, unsigned other) {
    raft_fixture_saturate(fixture, one, other);
    raft_fixture_saturate(fixture, other, one);
}

static void mend(unsigned one, unsigned other) {
    raft_fixture_desaturate(fixture, one, other);
    raft_fixture_desaturate(fixture, other, one);
}

static void await_state(unsigned server, int state) {
    assert_true(raft_fixture_step_until_state_is(fixture, server, state, PATIENCE_MS));
}

/* ---- A reply to nobody ---- */

static int watch_send(struct raft_io *io, struct raft_io_send *request, const struct raft_message *message,
                      raft_io_send_cb done) {
    if (message->server_id != 0) return cluster.send(io, request, message, done);
    assert_int_equal(message->type, RAFT_IO_APPEND_ENTRIES_RESULT);
    assert_null(message->server_address);
    cluster.replies_to_nobody++;
    return RAFT_NOCONNECTION;
}

static void a_slow_write_is_reported_to_nobody(void **state) {
    (void)state;
    struct raft_io *io = raft_fixture_get(fixture, 1)->io;
    cluster.send = io->send;
    io->send = watch_send;
    raft_fixture_set_disk_latency(fixture, 1, 6000);
    submit(0, 101);
    assert_true(raft_fixture_step_until_applied(fixture, 0, 2, PATIENCE_MS));

    /* Server 1 stands for election, then yields to a candidate that cannot hear its vote. */
    cut(0, 1);
    cut(0, 2);
    raft_fixture_saturate(fixture, 1, 2);
    raft_fixture_set_randomized_election_timeout(fixture, 1, PATIENCE_MS);
    await_state(1, RAFT_CANDIDATE);
    await_state(1, RAFT_FOLLOWER);
    assert_int_equal(cluster.replies_to_nobody, 0);
    raft_fixture_step_until_elapsed(fixture, 6000);
    assert_int_equal(cluster.replies_to_nobody, 1);
}

/* ---- A commit without a majority ---- */

/* Leaves command 101 at index 2 on server 0 alone, which is cut off. */
static void replace_leader_0_by_1(void) {
    cut(0, 1);
    cut(0, 2);
    submit(0, 101);
    raft_fixture_set_randomized_election_timeout(fixture, 0, 3000);
    await_state(1, RAFT_LEADER);
}

/* Goes on until server 1 has committed command 201 at the same index. */
static void commit_on_one_disk(void) {
    replace_leader_0_by_1();

    /* Server 0 hears one heartbeat, and its answer is slow. No entry ever leaves server 1. */
    raft_fixture_set_network_latency(fixture, 0, 50);
    mend(0, 1);
    raft_term term = raft_fixture_get(fixture, 1)->current_term;
    assert_true(raft_fixture_step_until_term_is(fixture, 0, term, PATIENCE_MS));
    raft_fixture_saturate(fixture, 1, 0);
    cut(1, 2);
    submit(1, 201);
    assert_true(raft_fixture_step_until_applied(fixture, 1, 2, PATIENCE_MS));
    assert_int_equal(raft_last_index(raft_fixture_get(fixture, 2)), 1);
}

static void servers_apply_different_commands_and_one_shuts_down(void **state) {
    (void)state;
    commit_on_one_disk();
    mend(0, 2);
    await_state(0, RAFT_LEADER);
    submit(0, 102);
    assert_true(raft_fixture_step_until_applied(fixture, 0, 3, PATIENCE_MS));
    assert_int_equal(cluster.first_applied[0], 101);
    assert_int_equal(cluster.first_applied[1], 201);

    mend(0, 1);
    await_state(1, RAFT_UNAVAILABLE);
}

static void a_follower_never_catches_up(void **state) {
    (void)state;
    commit_on_one_disk();
    raft_fixture_step_until_elapsed(fixture, 50);
    mend(0, 1);
    mend(0, 2);
    mend(1, 2);
    raft_fixture_step_until_elapsed(fixture, PATIENCE_MS);
    assert_int_equal(raft_fixture_leader_index(fixture), 1);
    assert_int_equal(cluster.first_applied[2], 201);
    assert_int_equal(cluster.first_applied[0], 0);
}

/* ---- A commit from an earlier term ---- */

static void an_entry_on_two_disks_is_committed_and_overwritten(void **state) {
    (void)state;
    replace_leader_0_by_1();
    cut(1, 2);
    submit(1, 201);
    mend(0, 2);
    assert_true(raft_fixture_step_until_applied(fixture, 0, 2, PATIENCE_MS));
    assert_int_equal(raft_last_index(raft_fixture_get(fixture, 2)), 2);

    cut(0, 2);
    mend(1, 2);
    await_state(1, RAFT_LEADER);
    submit(1, 202);
    assert_true(raft_fixture_step_until_applied(fixture, 2, 3, PATIENCE_MS));
    assert_int_equal(cluster.first_applied[0], 101);
    assert_int_equal(cluster.first_applied[2], 201);
}

#define CLUSTER_TEST(name) cmocka_unit_test_setup_teardown(name, start_with_leader_0, stop)

int main(void) {
    const struct CMUnitTest tests[] = {
        CLUSTER_TEST(a_slow_write_is_reported_to_nobody),
        CLUSTER_TEST(servers_apply_different_commands_and_one_shuts_down),
        CLUSTER_TEST(a_follower_never_catches_up),
        CLUSTER_TEST(an_entry_on_two_disks_is_committed_and_overwritten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
