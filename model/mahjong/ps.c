/* PS runs the table. It commits every turn before anyone hears of it, so a restart resumes the game. */
#include "ps.h"

#define ROUND_TRIP_US AO_MS(10) /* to a client and back */

static bool has_unheard_results(const struct room *room) {
    for (int round = 0; round < MAX_ROUNDS; round++)
        if (room->unheard[round]) return true;
    return false;
}

static bool is_played_out(const struct table *table) {
    return table->prompt.phase == PHASE_WAITING && table_result(table)->is_last;
}

/* ---- What PS sends ---- */

static void send_news(ao_node *node, const struct room *room, const char *type, int player) {
    struct room_news news = {.room = room->id, .player = player, .players = room->table.players};
    ao_send(node, "MC", type, &news, sizeof news);
}

static void send_snapshot(ao_node *node, const struct ps *ps, unsigned recipients) {
    const struct table *table = &ps->room.table;
    int64_t left_us = ps->turn_ends_us - ao_now();
    struct table_sync sync = {.recipients = recipients,
                              .snapshot = {.version = ps->room.version,
                                           .countdown_us = left_us > 0 ? (int32_t)left_us : 0,
                                           .players = table->players,
                                           .prompt = table->prompt,
                                           .timed_out = {.present = true, .value = table->timed_out},
                                           .round = table->round,
                                           .turn = table->turn}};
    if (planted(&ps->rules, BUG_NULL_NOT_CLEARED)) sync.snapshot.timed_out.present = table->timed_out != 0;
    for (int seat = 0; seat < PLAYERS; seat++) sync.hands[seat] = table->hands[seat];
    ao_send(node, "MC", "SyncGameState", &sync, sizeof sync);
}

static void send_end_games(ao_node *node, const struct room *room, unsigned recipients) {
    for (int round = 0; round < MAX_ROUNDS; round++) {
        struct end_game end = {room->unheard[round] & recipients, room->table.results[round]};
        if (end.recipients) ao_send(node, "MC", "EndGame", &end, sizeof end);
    }
}

static void send_result(ao_node *node, const struct table *table) {
    struct game_result report = {*table_result(table), table->players};
    ao_send(node, "MC", "GameResult", &report, sizeof report);
}

/* A shortcut that is never retried: SCENE's Settle brings the same key in any case. */
static void send_take_out(ao_node *node, const struct result *result) {
    if (!result->winner) return;
    struct settlement settlement = settlement_of(result, result->winner);
    ao_send(node, "GS", "TakeOut", &settlement, sizeof settlement);
}

/* ---- Publishing a change ---- */

static void update_timers(ao_node *node, struct ps *ps) {
    const struct table *table = &ps->room.table;
    bool awaits_answer =
        table->prompt.phase == PHASE_SETTLING || has_unheard_results(&ps->room) || is_played_out(table);
    frames_run_while(node, &ps->frames, awaits_answer);
    if (ps->timed_turn == table->turn) return;

    int64_t limit_us = table_time_limit_us(table);
    ps->timed_turn = table->turn;
    ps->turn_ends_us = ao_now() + limit_us;
    ao_timer_cancel(node, .name = "Turn");
    if (limit_us) ao_timer_set(node, "Turn", .after_us = limit_us);
}

static void issue_tokens(ao_node *node, const struct result *result) {
    for (int player = 1; player <= PLAYERS; player++) {
        struct settlement owed = settlement_of(result, player);
        const char *payee = client_name(player);
        if (result->ending == ENDING_REFUND) {
            ao_token_issue(node, "refund", owed.key, .amount = owed.released, .payee = payee);
            continue;
        }
        ao_token_issue(node, "settlement", owed.key, .amount = owed.released + owed.change, .payee = payee);
        ao_token_issue(node, "log-entry", owed.key);
    }
}

static void publish(ao_node *node, struct ps *ps) {
    const struct table *table = &ps->room.table;
    bool round_just_ended = table->prompt.phase == PHASE_SETTLING && ps->timed_turn != table->turn;
    if (round_just_ended) issue_tokens(node, table_result(table));
    ps->room.version++;
    record_save(node, &ps->room, sizeof ps->room);

    ao_feature("phase", table->prompt.phase);
    update_timers(node, ps);
    send_snapshot(node, ps, EVERYONE);
    if (!round_just_ended) return;
    send_take_out(node, table_result(table));
    send_result(node, table);
}

/* ---- The room ---- */

static void on_create_room(ao_node *node, const ao_message *message) {
    struct ps *ps = ao_state(node);
    const struct room_news *order = &AO_PAYLOAD(message, struct room_news);
    if (ps->room.state == ROOM_DESTROYED) {
        ao_reached("DestroyRoom overtakes a CreateRoom");
        if (!planted(&ps->rules, BUG_ROOM_LEAK)) return;
    }
    if (ps->room.state != ROOM_OPEN) {
        ps->room = (struct room){.state = ROOM_OPEN, .id = order->room};
        table_open(&ps->room.table, &ps->rules, &order->players);
        publish(node, ps);
    }
    send_news(node, &ps->room, "RoomCreated", 0);
}

/* PS alone decides between a result and a refund, so no round can get both. */
static void on_abandon_room(ao_node *node, const ao_message *message) {
    (void)message;
    struct ps *ps = ao_state(node);
    struct table *table = &ps->room.table;
    if (ps->room.state != ROOM_OPEN) return;
    if (table->prompt.phase >= PHASE_SETTLING) {
        if (table_result(table)->winner) ao_reached("a win comes just before the game is abandoned");
        return;
    }
    table_abandon(table);
    publish(node, ps);
}

static void on_destroy_room(ao_node *node, const ao_message *message) {
    (void)message;
    struct ps *ps = ao_state(node);
    if (ps->room.state == ROOM_OPEN) {
        ps->room.state = ROOM_DESTROYED;
        /* GameOver meant that all had heard, but a restart since then forgets the last answers. */
        for (int round = 0; round < MAX_ROUNDS; round++) ps->room.unheard[round] = 0;
        table_close(&ps->room.table);
        publish(node, ps);
    }
    send_news(node, &ps->room, "RoomDestroyed", 0);
}

/* Players see a result only once SCENE has it on disk, and so will see it paid. */
static void on_result_ack(ao_node *node, const ao_message *message) {
    struct ps *ps = ao_state(node);
    struct table *table = &ps->room.table;
    int round = AO_PAYLOAD(message, struct round_receipt).round;
    if (table->prompt.phase != PHASE_SETTLING || round != table->round) return;
    table_finish_settling(table);
    ps->room.unheard[round - 1] = EVERYONE;
    ps->result_announced_us = ao_now();
    publish(node, ps);
    send_end_games(node, &ps->room, EVERYONE);
}

/* ---- The players ---- */

/* A move that does not end its turn is not committed: its player repeats it until the turn is over. */
static void on_move(ao_node *node, const ao_message *message) {
    struct ps *ps = ao_state(node);
    if (table_play(&ps->room.table, &AO_PAYLOAD(message, struct move))) publish(node, ps);
}

static void on_pull_state(ao_node *node, const ao_message *message) {
    const struct ps *ps = ao_state(node);
    unsigned asker = player_bit(AO_PAYLOAD(message, struct request).player);
    if (ps->room.state == ROOM_ABSENT) return;
    send_snapshot(node, ps, asker);
    /* A pull that crossed EndGame on its way is no sign that it was lost. */
    if (ao_now() - ps->result_announced_us > ROUND_TRIP_US) send_end_games(node, &ps->room, asker);
}

static void report_if_over(ao_node *node, const struct room *room) {
    if (is_played_out(&room->table) && !has_unheard_results(room)) send_news(node, room, "GameOver", 0);
}

static void on_end_game_ack(ao_node *node, const ao_message *message) {
    struct ps *ps = ao_state(node);
    const struct round_receipt *receipt = &AO_PAYLOAD(message, struct round_receipt);
    uint8_t *unheard = &ps->room.unheard[receipt->round - 1];
    if (!(*unheard & player_bit(receipt->player))) return;
    *unheard &= ~player_bit(receipt->player);
    report_if_over(node, &ps->room);
    update_timers(node, ps);
}

static void on_leave(ao_node *node, const ao_message *message) {
    struct ps *ps = ao_state(node);
    int player = AO_PAYLOAD(message, struct request).player;
    if (ps->room.state == ROOM_ABSENT) return;
    if (!(ps->room.table.players.left & player_bit(player))) {
        table_leave(&ps->room.table, player);
        publish(node, ps);
    }
    send_news(node, &ps->room, "Left", player);
}

/* ---- Timers and recovery ---- */

static void on_turn(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct ps *ps = ao_state(node);
    table_time_out(&ps->room.table);
    publish(node, ps);
}

static void on_frame(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct ps *ps = ao_state(node);
    if (!frames_retry_is_due(&ps->frames)) return;
    if (ps->room.table.prompt.phase == PHASE_SETTLING) send_result(node, &ps->room.table);
    send_end_games(node, &ps->room, EVERYONE);
    report_if_over(node, &ps->room);
}

static void start(ao_node *node) {
    struct ps *ps = ao_state(node);
    record_load(node, &ps->room, sizeof ps->room);
    if (ps->room.state != ROOM_OPEN) return;
    ao_reached("PS resumes a game after a crash");
    update_timers(node, ps);
    send_snapshot(node, ps, EVERYONE);
}

static void fields(ao_node *node, ao_fields *out) {
    static const char *const states[] = {"absent", "open", "destroyed"};
    const struct room *room = &((const struct ps *)ao_state(node))->room;
    const struct table *table = &room->table;
    ao_field_text(out, "room", states[room->state]);
    ao_field_text(out, "phase", phase_name(table->prompt.phase));
    ao_field_int(out, "round", table->round);
    ao_field_int(out, "turn", table->turn);
    field_player(out, "dealer", table->dealer);
    field_player_set(out, "awaited", table->prompt.awaited);
    field_player(out, "timed_out", table->timed_out);
    ao_field_varies(out);
    ao_field_int(out, "timeouts", table->timeouts);
    ao_field_open(out, "hands", AO_MAP);
    for (int seat = 0; seat < PLAYERS; seat++) field_hand(out, player_key(seat + 1), &table->hands[seat]);
    ao_field_close(out);
    field_players(out, &table->players);
    ao_field_open(out, "points", AO_LIST);
    for (int round = 0; round < MAX_ROUNDS; round++)
        if (table->results[round].round) ao_field_int(out, NULL, table->results[round].points);
    ao_field_close(out);
}

void ps_add(ao_world *world, const struct rules *rules) {
    struct ps initial = {.rules = *rules};
    ao_node *node = ao_add_node(world, "PS", .process = "game", .state_size = sizeof initial,
                                .initial_state = &initial, .start = start, .fields = fields);
    ao_on(node, "Turn", on_turn);
    ao_on(node, "Frame", on_frame);
    ao_on(node, "CreateRoom", on_create_room, .describe = describe_room_news);
    ao_on(node, "AbandonRoom", on_abandon_room, .describe = describe_room_news);
    ao_on(node, "DestroyRoom", on_destroy_room, .describe = describe_room_news);
    ao_on(node, "ResultAck", on_result_ack, .describe = describe_round_receipt);
    ao_on(node, "Move", on_move, .describe = describe_move);
    ao_on(node, "PullState", on_pull_state, .describe = describe_request);
    ao_on(node, "EndGameAck", on_end_game_ack, .describe = describe_round_receipt);
    ao_on(node, "Leave", on_leave, .describe = describe_request);
}
