/* MC matches four players, allocates their room, and forwards between that room and everyone else. */
#include "mc.h"

#include "messages.h"
#include "runtime.h"

enum slot { SLOT_UNUSED, SLOT_ALLOCATED, SLOT_IN_USE, SLOT_FREED };

struct mc {
    struct {
        int32_t room;
        enum slot slot;
    } saved;
    unsigned queue; /* a crash may lose it: players ask to join until they are matched */
    struct frames frames;
};

static void update_frames(ao_node *node, struct mc *mc) {
    frames_run_while(node, &mc->frames, mc->queue == EVERYONE || mc->saved.slot == SLOT_ALLOCATED);
}

static void advance_slot(ao_node *node, struct mc *mc, enum slot slot) {
    if (slot <= mc->saved.slot) return;
    mc->saved.slot = slot;
    record_save(node, &mc->saved, sizeof mc->saved);
    update_frames(node, mc);
}

static void announce(ao_node *node, const char *to, const char *type, int player) {
    const struct mc *mc = ao_state(node);
    struct room_news news = {.room = mc->saved.room, .player = player};
    ao_send(node, to, type, &news, sizeof news);
}

static void on_match(ao_node *node, const ao_message *message) {
    struct mc *mc = ao_state(node);
    int player = AO_PAYLOAD(message, struct request).player;
    if (mc->saved.slot != SLOT_UNUSED) {
        announce(node, "GC", "SuccessMatch", player);
        return;
    }
    mc->queue |= player_bit(player);
    update_frames(node, mc);
}

static void allocate_room(ao_node *node, struct mc *mc) {
    mc->queue = 0;
    mc->saved.room++;
    advance_slot(node, mc, SLOT_ALLOCATED);
    for (int player = 1; player <= PLAYERS; player++) announce(node, "GC", "SuccessMatch", player);
    announce(node, "SCENE", "RoomAllocated", 0);
}

static void on_frame(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct mc *mc = ao_state(node);
    if (mc->queue == EVERYONE)
        allocate_room(node, mc);
    else if (frames_retry_is_due(&mc->frames))
        announce(node, "SCENE", "RoomAllocated", 0);
}

/* It also answers RoomAllocated. */
static void on_create_room(ao_node *node, const ao_message *message) {
    advance_slot(node, ao_state(node), SLOT_IN_USE);
    pass_on(node, "PS", message);
}

static void on_room_destroyed(ao_node *node, const ao_message *message) {
    advance_slot(node, ao_state(node), SLOT_FREED);
    pass_on(node, "SCENE", message);
}

static void on_sync(ao_node *node, const ao_message *message) {
    const struct table_sync *sync = &AO_PAYLOAD(message, struct table_sync);
    for (int player = 1; player <= PLAYERS; player++) {
        if (!(sync->recipients & player_bit(player))) continue;
        struct seat_sync own = {sync->snapshot, sync->hands[player - 1]};
        ao_send(node, client_name(player), "SyncGameState", &own, sizeof own);
    }
}

static void on_end_game(ao_node *node, const ao_message *message) {
    unsigned recipients = AO_PAYLOAD(message, struct end_game).recipients;
    for (int player = 1; player <= PLAYERS; player++)
        if (recipients & player_bit(player)) pass_on(node, client_name(player), message);
}

static void start(ao_node *node) {
    struct mc *mc = ao_state(node);
    record_load(node, &mc->saved, sizeof mc->saved);
    update_frames(node, mc);
}

static void fields(ao_node *node, ao_fields *out) {
    static const char *const slots[] = {"unused", "allocated", "in use", "freed"};
    const struct mc *mc = ao_state(node);
    field_player_set(out, "queue", mc->queue);
    ao_field_int(out, "room", mc->saved.room);
    ao_field_text(out, "slot", slots[mc->saved.slot]);
}

void mc_add(ao_world *world) {
    ao_node *node = ao_add_node(world, "MC", .process = "gateway", .state_size = sizeof(struct mc),
                                .start = start, .fields = fields);
    ao_on(node, "Frame", on_frame);
    ao_on(node, "Match", on_match, .describe = describe_request);
    ao_on(node, "CreateRoom", on_create_room, .describe = describe_room_news);
    ao_on(node, "RoomDestroyed", on_room_destroyed, .describe = describe_room_news);
    ao_on(node, "SyncGameState", on_sync, .describe = describe_table_sync);
    ao_on(node, "EndGame", on_end_game, .describe = describe_end_game);
    relay(node, "Move", "PS", describe_move);
    relay(node, "PullState", "PS", describe_request);
    relay(node, "EndGameAck", "PS", describe_round_receipt);
    relay(node, "Leave", "PS", describe_request);
    relay(node, "ResultAck", "PS", describe_round_receipt);
    relay(node, "AbandonRoom", "PS", describe_room_news);
    relay(node, "DestroyRoom", "PS", describe_room_news);
    relay(node, "RoomCreated", "SCENE", describe_room_news);
    relay(node, "GameResult", "SCENE", describe_game_result);
    relay(node, "GameOver", "SCENE", describe_room_news);
    relay(node, "Left", "SCENE", describe_room_news);
}
