/* What a player sees. The screen is drawn afresh from the client's state, never patched by a message. */
#include "client.h"

static unsigned open_if(bool condition, enum panel panel) {
    return condition ? 1U << panel : 0;
}

static unsigned panels_in_room(const struct client *client) {
    const struct view *view = &client->view;
    int phase = view->prompt.phase;
    bool has_turn = view->prompt.awaited & player_bit(client->player);
    /* The phase can say that a round is over before EndGame brings its result, and the other way round. */
    bool has_result = phase >= PHASE_SETTLING && client->profile.results[view->round - 1].is_known;
    return open_if(phase <= PHASE_LOADING, PANEL_LOADING) |
           open_if(phase >= PHASE_DEALING && phase < PHASE_CLOSED, PANEL_TABLE) |
           open_if(phase == PHASE_EXCHANGING, PANEL_EXCHANGE) | open_if(phase == PHASE_VOIDING, PANEL_VOID) |
           open_if(phase == PHASE_PLAYING && has_turn, PANEL_ACTIONS) | open_if(has_result, PANEL_RESULT) |
           open_if(phase == PHASE_CLOSED, PANEL_LOBBY);
}

static unsigned panels(const struct client *client) {
    const struct profile *profile = &client->profile;
    if (profile->has_left || !profile->wants_seat) return 1U << PANEL_LOBBY;
    if (!profile->room && client->view.version == 0) return 1U << PANEL_MATCHING;
    return panels_in_room(client);
}

void screen_draw(struct client *client) {
    client->screen.panels = panels(client) | open_if(client->connection != ONLINE, PANEL_RECONNECTING);
    client->screen.balance = client->profile.wallet.balance;
}

void screen_pop_up_result(ao_node *node, const struct client *client, int round) {
    int id = round * 10 + client->player;
    ao_token_issue(node, "popup", id);
    ao_token_apply(node, "popup", id);
}

/* The result panel explains a win pattern by pattern, so the app has a scoring table of its own. */
int screen_score(const struct client *client, const struct result *result) {
    if (!result->winner) return 0;
    if (result->ending == ENDING_HEAVENLY) return STAKE;
    unsigned patterns = hand_patterns(&result->hand);
    if (planted(&client->rules, BUG_SCORE_MISMATCH) && (patterns & SEVEN_PAIRS)) patterns = SEVEN_PAIRS;
    int points = BASE_POINTS << result->hand.kongs;
    if (result->ending == ENDING_SELF_DRAWN) points *= 2;
    if (patterns & ALL_PUNGS) points *= 2;
    if (patterns & PURE_SUIT) points *= 4;
    if (patterns & SEVEN_PAIRS) points *= 4;
    return points < STAKE ? points : STAKE;
}

void screen_fields(const struct screen *screen, ao_fields *out) {
    static const char *const names[PANEL_COUNT] = {"lobby", "matching", "loading", "table",       "exchange",
                                                   "void",  "actions",  "result",  "reconnecting"};
    ao_field_open(out, "screen", AO_MAP);
    ao_field_open(out, "panels", AO_SET);
    for (unsigned panel = 0; panel < PANEL_COUNT; panel++)
        if (screen->panels & (1U << panel)) ao_field_text(out, NULL, names[panel]);
    ao_field_close(out);
    ao_field_int(out, "balance", screen->balance);
    ao_field_close(out);
}
