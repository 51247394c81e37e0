/* A lease that two candidates compete for, and that is held while a majority of three grantors grants it. */
#include "peers.h"
#include "protocols.h"

#define TERM_US AO_MS(50)
#define RENEW_US AO_MS(20)
#define SHIFT_ENDS_US AO_MS(80)

enum { CANDIDATES = 2, NOBODY = 0 };

static const char *const grantors[PEERS] = {"grantor1", "grantor2", "grantor3"};
static const char *const candidates[CANDIDATES] = {"candidate1", "candidate2"};

struct grantor {
    unsigned holder; /* a candidate's bit; stored when it changes, so that renewals cost no write */
    int64_t until_us;
};

struct candidate {
    int64_t asked_us; /* names the latest request, and is when its term starts */
    unsigned grants;
    int64_t until_us;
};

/* ---- Grantors ---- */

/* The end of the term is not stored, so the stored holder gets a whole one. */
static void start_grantor(ao_node *node) {
    struct grantor *grantor = ao_state(node);
    if (load(node, &grantor->holder, sizeof grantor->holder)) grantor->until_us = ao_now() + TERM_US;
}

static void on_request(ao_node *node, const ao_message *message) {
    struct grantor *grantor = ao_state(node);
    unsigned asker = bit_of(message->from);
    if (asker != grantor->holder) {
        if (ao_now() < grantor->until_us) return;
        if (grantor->holder == NOBODY || !planted("takeover-not-stored")) save(node, &asker, sizeof asker);
        grantor->holder = asker;
    }
    grantor->until_us = ao_now() + TERM_US;
    ao_send(node, message->from, "Grant", message->payload, message->size);
}

static void grantor_fields(ao_node *node, ao_fields *out) {
    const struct grantor *grantor = ao_state(node);
    show(out, "holder", grantor->holder);
    show(out, "until_ms", grantor->until_us / 1000);
}

/* ---- Candidates ---- */

static void start_candidate(ao_node *node) {
    restart_timer(node, "Renew", AO_MS(1) + RENEW_US / CANDIDATES * rank_of(ao_name(node)));
}

static void on_renew(ao_node *node, const ao_message *timer) {
    (void)timer;
    struct candidate *candidate = ao_state(node);
    if (ao_now() >= SHIFT_ENDS_US) return;
    candidate->asked_us = ao_now();
    candidate->grants = 0;
    send_to_peers(node, grantors, ALL_PEERS, "Request", &candidate->asked_us, sizeof candidate->asked_us);
    restart_timer(node, "Renew", RENEW_US);
}

static void on_grant(ao_node *node, const ao_message *message) {
    struct candidate *candidate = ao_state(node);
    if (AO_PAYLOAD(message, int64_t) != candidate->asked_us) return;
    candidate->grants |= bit_of(message->from);
    if (is_majority(candidate->grants)) candidate->until_us = candidate->asked_us + TERM_US;
}

static void candidate_fields(ao_node *node, ao_fields *out) {
    const struct candidate *candidate = ao_state(node);
    show(out, "until_ms", candidate->until_us / 1000);
}

static bool holds_lease(ao_node *node) {
    const struct candidate *candidate = ao_state(node);
    return candidate && ao_now() < candidate->until_us;
}

static void check_one_holder(ao_node *node) {
    ao_node *rival = ao_find(candidates[1 - rank_of(ao_name(node))]);
    ao_assert(!holds_lease(node) || !holds_lease(rival), "one holder at a time",
              "%s and %s both hold the lease", ao_name(node), ao_name(rival));
}

void lease_setup(ao_world *world) {
    ao_contract(world, .allow = AO_EVERYTHING, .horizon_us = AO_MS(200));
    for (int rank = 0; rank < PEERS; rank++) {
        ao_node *node = ao_add_node(world, grantors[rank], .state_size = sizeof(struct grantor),
                                    .start = start_grantor, .fields = grantor_fields);
        ao_on(node, "Request", on_request);
    }
    for (int rank = 0; rank < CANDIDATES; rank++) {
        ao_node *node = ao_add_node(world, candidates[rank], .state_size = sizeof(struct candidate),
                                    .start = start_candidate, .fields = candidate_fields);
        ao_on(node, "Renew", on_renew);
        ao_on(node, "Grant", on_grant);
    }
    ao_check(world, .after_step = check_one_holder, .nodes = "candidate*");
}
