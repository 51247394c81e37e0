/* Players move between zone actors while their actions follow them. A supervisor restarts zones that leak. */
#include "systems.h"

enum { GATES = 2, ZONES = 6, PLAYERS = 4, COMMANDS = 60, TRAVEL_ONE_IN = 3, LEAKS_TO_RESTART = 3 };

static const char *const gates[GATES] = {"gate1", "gate2"};
static const char *const zones[ZONES] = {"zone1", "zone2", "zone3", "zone4", "zone5", "zone6"};

/* An action, or if its number is 0 a wish to travel. */
struct input {
    int player, number, destination;
    int moves; /* that the gate knew of when it sent it */
};

struct avatar {
    int player, present, moves;
    int applied;    /* actions apply in the order of their numbers */
    uint64_t stash; /* the numbers of those that came early */
};

struct zone {
    struct avatar avatars[PLAYERS]; /* a restart keeps these */
    const char *went_to[PLAYERS];
};

struct session {
    int zone, moves, actions;
    int parked_count;
    struct input parked[COMMANDS];
};

/* ---- Gates ---- */

static struct session *session_of(ao_node *node, int player) {
    return (struct session *)ao_state(node) + player;
}

static void start_gate(ao_node *node) {
    for (int player = 0; player < PLAYERS; player++) session_of(node, player)->zone = player;
}

static void route(ao_node *node, struct input input) {
    const struct session *session = session_of(node, input.player);
    input.moves = session->moves;
    ao_send(node, zones[session->zone], "Input", &input, sizeof input);
}

static void on_act(ao_node *node, const ao_message *command) {
    int player = (int)ao_argument_int(command, "player");
    struct input input = {.player = player, .number = ++session_of(node, player)->actions};
    ao_token_issue(node, "action", player * 100 + input.number);
    route(node, input);
}

static void on_travel(ao_node *node, const ao_message *command) {
    route(node, (struct input){.player = (int)ao_argument_int(command, "player"),
                               .destination = (int)ao_argument_int(command, "zone") - 1});
}

/* If the gate knows no better than when it sent the input, then a notice of a move is on its way. */
static void on_bounce(ao_node *node, const ao_message *message) {
    struct input input = AO_PAYLOAD(message, struct input);
    struct session *session = session_of(node, input.player);
    if (input.moves != session->moves)
        route(node, input);
    else if (session->parked_count < COMMANDS)
        session->parked[session->parked_count++] = input;
}

static void on_arrived(ao_node *node, const ao_message *message) {
    struct avatar avatar = AO_PAYLOAD(message, struct avatar);
    struct session *session = session_of(node, avatar.player);
    if (avatar.moves < session->moves && !planted("route-goes-back")) return;
    session->zone = rank_of(message->from);
    session->moves = avatar.moves;
    for (int index = 0; index < session->parked_count; index++) route(node, session->parked[index]);
    session->parked_count = 0;
}

/* ---- Zones ---- */

static void start_zone(ao_node *node) {
    struct zone *zone = ao_state(node);
    int rank = rank_of(ao_name(node));
    if (load(node, zone->avatars, sizeof zone->avatars))
        ao_send(node, "supervisor", "Ready", NULL, 0);
    else if (rank < PLAYERS)
        zone->avatars[rank] = (struct avatar){.player = rank, .present = true};
}

static void act(ao_node *node, struct avatar *avatar, int number) {
    avatar->stash |= (uint64_t)1 << number;
    while (avatar->stash >> (avatar->applied + 1) & 1U) {
        avatar->stash ^= (uint64_t)1 << ++avatar->applied;
        ao_token_apply(node, "action", avatar->player * 100 + avatar->applied);
    }
}

static void send_away(ao_node *node, struct zone *zone, struct avatar *avatar, int destination) {
    avatar->moves++;
    ao_send(node, zones[destination], "Enter", avatar, sizeof *avatar);
    avatar->present = false;
    zone->went_to[avatar->player] = zones[destination];
    if (ao_maybe(node, "leaks")) ao_send(node, "supervisor", "Leaked", NULL, 0);
}

/* Mailboxes keep each sender's order, so an input that is passed on arrives behind its player. */
static void on_input(ao_node *node, const ao_message *message) {
    struct zone *zone = ao_state(node);
    struct input input = AO_PAYLOAD(message, struct input);
    struct avatar *avatar = &zone->avatars[input.player];
    if (!avatar->present && zone->went_to[input.player])
        ao_send(node, zone->went_to[input.player], "Input", &input, sizeof input);
    else if (!avatar->present)
        ao_send(node, gates[input.player % GATES], "Bounce", &input, sizeof input);
    else if (input.number)
        act(node, avatar, input.number);
    else if (input.destination != rank_of(ao_name(node)))
        send_away(node, zone, avatar, input.destination);
}

static void on_enter(ao_node *node, const ao_message *message) {
    struct zone *zone = ao_state(node);
    struct avatar avatar = AO_PAYLOAD(message, struct avatar);
    zone->avatars[avatar.player] = avatar;
    ao_send(node, gates[avatar.player % GATES], "Arrived", &avatar, sizeof avatar);
}

static void on_restart(ao_node *node, const ao_message *message) {
    (void)message;
    struct zone *zone = ao_state(node);
    if (planted("stash-not-saved"))
        for (int player = 0; player < PLAYERS; player++) zone->avatars[player].stash = 0;
    save(node, zone->avatars, sizeof zone->avatars);
    ao_restart(node, .after_us = AO_MS(30));
}

static void zone_fields(ao_node *node, ao_fields *out) {
    const struct zone *zone = ao_state(node);
    ao_field_varies(out);
    ao_field_open(out, "players", AO_SET);
    for (int player = 0; player < PLAYERS; player++)
        if (zone->avatars[player].present) ao_field_int(out, NULL, player);
    ao_field_close(out);
}

/* ---- The supervisor, which restarts one zone at a time ---- */

struct supervisor {
    bool restarting;
    int leaks[ZONES];
};

static void supervise(ao_node *node, const ao_message *message) {
    struct supervisor *supervisor = ao_state(node);
    if (!strcmp(message->type, "Ready"))
        supervisor->restarting = false;
    else
        supervisor->leaks[rank_of(message->from)]++;
    for (int rank = 0; rank < ZONES && !supervisor->restarting; rank++) {
        if (supervisor->leaks[rank] < LEAKS_TO_RESTART) continue;
        supervisor->leaks[rank] = 0;
        supervisor->restarting = true;
        ao_send(node, zones[rank], "Restart", NULL, 0);
    }
}

void zones_workload(ao_world *world) {
    for (int command = 0; command < COMMANDS; command++) {
        int player = (int)ao_random(NULL, "player", PLAYERS);
        const char *gate = gates[player % GATES];
        if (ao_random(NULL, "type", TRAVEL_ONE_IN))
            ao_command(world, gate, "Act", AO_MS(20) * command, "{\"player\": %d}", player);
        else
            ao_command(world, gate, "Travel", AO_MS(20) * command, "{\"player\": %d, \"zone\": %d}", player,
                       1 + (int)ao_random(NULL, "zone", ZONES));
    }
}

void zones_setup(ao_world *world) {
    ao_contract(world, .allow = AO_PAUSE, .horizon_us = AO_SECONDS(2));
    ao_link(world, .ordered = true, .allow = AO_NOTHING, .latency_us = AO_MS(2));
    ao_token_kind(world, "action");
    ao_node *supervisor = ao_add_node(world, "supervisor", .state_size = sizeof(struct supervisor));
    ao_on(supervisor, "Leaked", supervise);
    ao_on(supervisor, "Ready", supervise);
    for (int rank = 0; rank < GATES; rank++) {
        ao_node *node = ao_add_node(world, gates[rank], .state_size = PLAYERS * sizeof(struct session),
                                    .start = start_gate);
        ao_on(node, "Act", on_act, .optional = true);
        ao_on(node, "Travel", on_travel, .optional = true);
        ao_on(node, "Bounce", on_bounce);
        ao_on(node, "Arrived", on_arrived);
    }
    for (int rank = 0; rank < ZONES; rank++) {
        ao_node *node = ao_add_node(world, zones[rank], .state_size = sizeof(struct zone),
                                    .start = start_zone, .fields = zone_fields);
        ao_on(node, "Input", on_input);
        ao_on(node, "Enter", on_enter);
        ao_on(node, "Restart", on_restart);
    }
}
