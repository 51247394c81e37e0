/* SCENE admits players, has their room created and destroyed, and presses GS until results are booked. */
#include "scene.h"

#define RESEND_US AO_SECONDS(5)

static void save(ao_node *node, const struct scene *scene) {
    record_save(node, &scene->saved, sizeof scene->saved);
}

/* ---- The room's life ---- */

/* What SCENE still needs PS to do, or NULL. */
static const char *pending_order(const struct scene *scene) {
    switch (scene->saved.stage) {
    case STAGE_CREATING: return "CreateRoom";
    case STAGE_OPEN: return scene->is_overdue ? "AbandonRoom" : NULL;
    case STAGE_DESTROYING: return "DestroyRoom";
    default: return NULL;
    }
}

static void send_order(ao_node *node, struct scene *scene) {
    const char *order = pending_order(scene);
    struct room_news news = {.room = scene->saved.room, .players = scene->saved.players};
    if (order) ao_send(node, "MC", order, &news, sizeof news);
    frames_run_while(node, &scene->frames, order != NULL);
}

static void set_deadline(ao_node *node, const struct scene *scene) {
    int64_t limit_us = scene->rules.abandon_after_us;
    if (limit_us) ao_timer_set(node, "Deadline", .after_us = limit_us);
}

static void advance(ao_node *node, const ao_message *message, enum stage stage) {
    struct scene *scene = ao_state(node);
    const struct room_news *news = &AO_PAYLOAD(message, struct room_news);
    if (stage <= scene->saved.stage) return;
    scene->saved.stage = stage;
    scene->saved.room = news->room;
    players_merge(&scene->saved.players, &news->players);
    save(node, scene);
    if (stage == STAGE_CREATING) set_deadline(node, scene);
    if (stage == STAGE_DESTROYING) ao_timer_cancel(node, .name = "Deadline");
    send_order(node, scene);
}

static void on_room_allocated(ao_node *node, const ao_message *message) {
    advance(node, message, STAGE_CREATING);
}

static void on_room_created(ao_node *node, const ao_message *message) {
    advance(node, message, STAGE_OPEN);
}

static void on_game_over(ao_node *node, const ao_message *message) {
    advance(node, message, STAGE_DESTROYING);
}

static void on_room_destroyed(ao_node *node, const ao_message *message) {
    advance(node, message, STAGE_CLOSED);
}

static void on_deadline(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct scene *scene = ao_state(node);
    scene->is_overdue = true;
    send_order(node, scene);
}

static void on_frame(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct scene *scene = ao_state(node);
    if (frames_retry_is_due(&scene->frames)) send_order(node, scene);
}

/* ---- Settlements ---- */

static int debt_index(int key) {
    return (key / 10 - 1) * PLAYERS + key % 10 - 1;
}

static void send_debt(ao_node *node, const struct scene *scene, int index) {
    const struct debt *debt = &scene->saved.debts[index];
    ao_send(node, "GS", debt->is_refund ? "Refund" : "Settle", &debt->settlement, sizeof debt->settlement);
    if (scene->resends[index] < MAX_RESENDS)
        ao_timer_set(node, "Resend", .after_us = RESEND_US, .group = debt->settlement.key);
}

static void on_resend(ao_node *node, const ao_message *timer) {
    struct scene *scene = ao_state(node);
    int index = debt_index((int)timer->group);
    scene->resends[index]++;
    send_debt(node, scene, index);
}

static void on_game_result(ao_node *node, const ao_message *message) {
    struct scene *scene = ao_state(node);
    const struct game_result *report = &AO_PAYLOAD(message, struct game_result);
    const struct result *result = &report->result;
    int first = (result->round - 1) * PLAYERS;
    if (!scene->saved.debts[first].settlement.key) {
        for (int seat = 0; seat < PLAYERS; seat++)
            scene->saved.debts[first + seat] = (struct debt){.settlement = settlement_of(result, seat + 1),
                                                             .is_refund = result->ending == ENDING_REFUND,
                                                             .is_open = true};
        players_merge(&scene->saved.players, &report->players);
        save(node, scene);
        for (int seat = 0; seat < PLAYERS; seat++) send_debt(node, scene, first + seat);
    }
    struct round_receipt receipt = {.round = result->round};
    ao_send(node, "MC", "ResultAck", &receipt, sizeof receipt);
}

static void on_settle_ack(ao_node *node, const ao_message *message) {
    struct scene *scene = ao_state(node);
    int key = AO_PAYLOAD(message, struct settlement).key;
    struct debt *debt = &scene->saved.debts[debt_index(key)];
    if (!debt->is_open) return;
    debt->is_open = false;
    save(node, scene);
    ao_timer_cancel(node, .name = "Resend", .group = key);
}

/* A series that is still running starts over too: its last send may already be lost. */
static void restart_resends(ao_node *node, struct scene *scene, int player) {
    for (int index = player - 1; index < MAX_DEBTS; index += PLAYERS) {
        const struct debt *debt = &scene->saved.debts[index];
        if (!debt->is_open) continue;
        if (scene->resends[index] == MAX_RESENDS) ao_reached("a login revives resends that had run out");
        scene->resends[index] = 0;
        if (planted(&scene->rules, BUG_RETRY_NEVER_RESUMES)) continue;
        ao_timer_cancel(node, .name = "Resend", .group = debt->settlement.key);
        send_debt(node, scene, index);
    }
}

/* ---- Players ---- */

static void on_login(ao_node *node, const ao_message *message) {
    struct scene *scene = ao_state(node);
    int player = AO_PAYLOAD(message, struct request).player;
    struct room_news news = {.room = scene->saved.room, .player = player, .players = scene->saved.players};
    ao_send(node, client_name(player), "PullResult", &news, sizeof news);
    restart_resends(node, scene, player);
}

/* Each attempt gets one answer for ever: GS unfreezes on a refusal, so a repeat must not get in. */
static bool admit(ao_node *node, struct scene *scene, const struct join *join) {
    int32_t *refused_attempt = &scene->saved.refused_attempts[join->player - 1];
    if (join->attempt <= *refused_attempt) return false;
    if (scene->saved.admitted & player_bit(join->player)) return true;

    bool is_refused = ao_maybe(node, "lobby-full");
    if (is_refused)
        *refused_attempt = join->attempt;
    else
        scene->saved.admitted |= player_bit(join->player);
    save(node, scene);
    return !is_refused;
}

static void on_join(ao_node *node, const ao_message *message) {
    struct join join = AO_PAYLOAD(message, struct join);
    join.admitted = admit(node, ao_state(node), &join);
    ao_send(node, "GC", "JoinResult", &join, sizeof join);
    struct request request = {join.player};
    if (join.admitted) ao_send(node, "MC", "Match", &request, sizeof request);
}

static void on_left(ao_node *node, const ao_message *message) {
    struct scene *scene = ao_state(node);
    players_merge(&scene->saved.players, &AO_PAYLOAD(message, struct room_news).players);
    save(node, scene);
    pass_on(node, "GC", message);
}

/* ---- The node ---- */

static void start(ao_node *node) {
    struct scene *scene = ao_state(node);
    record_load(node, &scene->saved, sizeof scene->saved);
    if (scene->saved.stage == STAGE_CREATING || scene->saved.stage == STAGE_OPEN) set_deadline(node, scene);
    send_order(node, scene);
    for (int index = 0; index < MAX_DEBTS; index++)
        if (scene->saved.debts[index].is_open) send_debt(node, scene, index);
}

/* Maps each unacknowledged key to the number of times it has been resent. */
static void field_open_debts(ao_fields *out, const struct scene *scene) {
    ao_field_open(out, "unacknowledged", AO_MAP);
    for (int index = 0; index < MAX_DEBTS; index++) {
        const struct debt *debt = &scene->saved.debts[index];
        const char key[] = {(char)('1' + index / PLAYERS), (char)('1' + index % PLAYERS), '\0'};
        if (debt->is_open) ao_field_int(out, key, scene->resends[index]);
    }
    ao_field_close(out);
}

static void fields(ao_node *node, ao_fields *out) {
    static const char *const stages[] = {"admitting", "creating", "open", "destroying", "closed"};
    const struct scene *scene = ao_state(node);
    ao_field_text(out, "stage", stages[scene->saved.stage]);
    ao_field_varies(out); /* a game may pass its deadline and still be settled */
    ao_field_int(out, "overdue", scene->is_overdue);
    field_player_set(out, "admitted", scene->saved.admitted);
    field_players(out, &scene->saved.players);
    field_open_debts(out, scene);
}

void scene_add(ao_world *world, const struct rules *rules) {
    struct scene initial = {.rules = *rules, .saved.players.version = 1};
    ao_node *node = ao_add_node(world, "SCENE", .state_size = sizeof initial, .initial_state = &initial,
                                .start = start, .fields = fields);
    ao_on(node, "Frame", on_frame);
    ao_on(node, "Deadline", on_deadline);
    ao_on(node, "Resend", on_resend);
    ao_on(node, "Login", on_login, .describe = describe_request);
    ao_on(node, "Join", on_join, .describe = describe_join);
    ao_on(node, "Left", on_left, .describe = describe_room_news);
    ao_on(node, "RoomAllocated", on_room_allocated, .describe = describe_room_news);
    ao_on(node, "RoomCreated", on_room_created, .describe = describe_room_news);
    ao_on(node, "GameOver", on_game_over, .describe = describe_room_news);
    ao_on(node, "RoomDestroyed", on_room_destroyed, .describe = describe_room_news);
    ao_on(node, "GameResult", on_game_result, .describe = describe_game_result);
    ao_on(node, "SettleAck", on_settle_ack, .describe = describe_settlement);
}
