/* Tokens: each one that is issued must apply exactly once. */
#include "check/token.h"

#include "base/nearest.h"
#include "check/checks.h"
#include "sim/ending.h"
#include "sim/point.h"
#include "sim/tracing.h"

#include <inttypes.h>

typedef struct token_kind {
    ao_token_config config;
    ao_site site;
    bool *is_replica; /* by node index; NULL if it applies once in the world */
    uint64_t *applied;
} token_kind;

typedef struct token {
    const token_kind *kind;
    uint64_t key;
    ao_token terms;
    uint32_t counts[AO_CANCEL + 1]; /* of the acts that count now, by verb */
    bool announced;                 /* it was issued, whether or not that counts now */
    const struct token_act *last[AO_CANCEL + 1];
} token;

typedef struct token_act {
    token *token;
    ao_token_verb verb;
    ao_node *node;
    ao_site site;
    ao_token terms;
    int64_t at_us;
    struct token_act *next;
} token_act;

KEY_SPACE(token_kinds);
KEY_SPACE(tokens);
KEY_SPACE(replicas);

static uint64_t kind_key(const char *kind) {
    return table_key(&token_kinds, name_of(kind));
}

void ao_token_kind_at(ao_site site, ao_world *world, ao_token_config config) {
    if (!require_setup(world, site, "ao_token_kind") ||
        !require_name(world, site, config.kind, "a token kind"))
        return;
    if (table_get(&world->for_life.table, kind_key(config.kind)))
        world_mistake(world, site, "the token kind \"%s\" is declared twice", config.kind);
    if (config.where > AO_MEMORY)
        world_mistake(world, site, "`where` must be AO_EXTERNAL, AO_STORE or AO_MEMORY");
    if (config.replicas && !config.replicas[strspn(config.replicas, ", ")])
        world_mistake(world, site, "the list of replicas is empty, so no token could ever be lost");
    token_kind *kind = arena_zeroed(&world->for_life.arena, sizeof *kind);
    config.kind = ao_intern(config.kind);
    config.replicas = arena_text(&world->for_life.arena, config.replicas);
    *kind =
        (token_kind){config, site_kept(site), NULL, checks_counter(world, site, TALLY_TOKEN, config.kind)};
    *table_place(&world->for_life.table, kind_key(config.kind)) = kind;
    vector_push(world->checks->token_kinds, kind);
}

void tokens_finish_setup(ao_world *world) {
    FOR_EACH(each, world->checks->token_kinds) {
        token_kind *kind = *each;
        if (!kind->config.replicas || !require_nodes(world, kind->site, kind->config.replicas)) continue;
        kind->is_replica = arena_zeroed(&world->for_life.arena, world->nodes->all.count);
        FOR_EACH(node, world->nodes->all)
            kind->is_replica[(*node)->index] = list_has(kind->config.replicas, (*node)->config.name, true);
    }
}

static void print_token(text *out, const token *token) {
    text_add(out, token->kind->config.kind);
    if (token->terms.id || !token->terms.text) text_format(out, " %" PRIu64, token->terms.id);
    if (token->terms.text) text_format(out, " %s", token->terms.text);
}

static void print_terms(text *out, const ao_token *terms) {
    text_format(out, "amount %" PRId64, terms->amount);
    if (terms->payee) text_format(out, " to %s", terms->payee);
}

static void print_act(text *out, const token_act *act) {
    text_format(out, "by %s at ", act->node->config.name);
    text_add_duration(out, act->at_us);
}

/* The same in every process, unlike its key. */
static uint64_t subject_of(const token *token) {
    return hash_text(token->terms.text ? token->terms.text : "",
                     hash_text(token->kind->config.kind, token->terms.id)) |
           1;
}

typedef enum breach {
    APPLIED_TWICE,
    NEVER_ISSUED,
    OTHER_TERMS,
    APPLIED_WHEN_CANCELLED,
    CANCELLED_WHEN_APPLIED,
    ISSUE_UNCOMMITTED,
    APPLICATION_UNCOMMITTED,
    MISSING_AT_REPLICA,
    NEVER_APPLIED
} breach;

/* In a wording, %1 is the act, %2 the other act, %t the issued terms and %T the act's. */
static const struct {
    failure_kind kind;
    const char *wording;
} breaches[] = {[APPLIED_TWICE] = {FAILURE_TOKEN_TWICE, " was applied %2, and again %1"},
                [NEVER_ISSUED] = {FAILURE_TOKEN_MISMATCH, " was applied %1, but never issued"},
                [OTHER_TERMS] = {FAILURE_TOKEN_MISMATCH, " was issued with %t, but applied with %T"},
                [APPLIED_WHEN_CANCELLED] = {FAILURE_TOKEN_MISMATCH, " was cancelled %2, and applied %1"},
                [CANCELLED_WHEN_APPLIED] = {FAILURE_TOKEN_MISMATCH, " was applied %2, and cancelled %1"},
                [ISSUE_UNCOMMITTED] =
                    {FAILURE_TOKEN_MISMATCH,
                     " was applied %1, but its issuing was never committed: where tokens count in the store, "
                     "the node that issues one must commit too, unless the kind is issued_at_once"},
                [APPLICATION_UNCOMMITTED] = {FAILURE_TOKEN_LOST,
                                             " was issued %1 and applied %2, but that was never committed"},
                [MISSING_AT_REPLICA] = {FAILURE_TOKEN_LOST, " was issued %1, but is not applied %2"},
                [NEVER_APPLIED] = {FAILURE_TOKEN_LOST,
                                   " was issued %1, and is neither applied nor cancelled at the end"}};

static void fail(breach breach, const token_act *act, const token_act *other) {
    ao_world *world = act->node->world;
    if (!world_counts(world)) return;
    text message = {0};
    print_token(&message, act->token);
    for (const char *wording = breaches[breach].wording; *wording; wording++) {
        if (*wording != '%')
            text_add_bytes(&message, wording, 1);
        else if (*++wording == 't' || *wording == 'T')
            print_terms(&message, *wording == 't' ? &act->token->terms : &act->terms);
        else
            print_act(&message, *wording == '2' && other ? other : act);
    }
    world_fail(world, breaches[breach].kind, act->token->kind->config.kind, act->site, "%s", message.bytes);
    world->verdict->variant = breach;
    world->verdict->subject = subject_of(act->token);
    text_free(&message);
}

/* The act that applies the token in the node's scope, if one counts now. */
static const token_act **application(token *token, const ao_node *node) {
    if (!token->kind->is_replica) return &token->last[AO_APPLY];
    return run_entry(node->world, table_key(&replicas, token->key + node->index), sizeof(const token_act *));
}

static bool same_terms(const ao_token *a, const ao_token *b) {
    return a->amount == b->amount && !strcmp(a->payee ? a->payee : "", b->payee ? b->payee : "");
}

static void count_application(const token_act *act) {
    token *token = act->token;
    const token_act **earlier = application(token, act->node);
    *token->kind->applied += act->node->world->checks->is_counted;
    if (*earlier) fail(APPLIED_TWICE, act, *earlier);
    if (!token->announced) fail(NEVER_ISSUED, act, NULL);
    if (!same_terms(&token->terms, &act->terms)) fail(OTHER_TERMS, act, NULL);
    if (token->counts[AO_CANCEL]) fail(APPLIED_WHEN_CANCELLED, act, token->last[AO_CANCEL]);
    *earlier = act;
}

static void count(const token_act *act) {
    token *token = act->token;
    if (act->verb == AO_APPLY) count_application(act);
    if (act->verb == AO_CANCEL && token->counts[AO_APPLY])
        fail(CANCELLED_WHEN_APPLIED, act, token->last[AO_APPLY]);
    if (act->verb != AO_ISSUE || !token->counts[AO_ISSUE]) token->last[act->verb] = act;
    token->counts[act->verb]++;
}

void tokens_commit(ao_node *node) {
    node_checks *own = checks_of(node);
    for (; own->first_act; own->first_act = own->first_act->next) count(own->first_act);
}

void tokens_crash(ao_node *node) {
    node_checks *own = checks_of(node);
    own->first_act = NULL;
    for (const token_act *act = own->remembered; act; act = act->next) {
        act->token->counts[act->verb]--;
        if (act->verb == AO_APPLY) *application(act->token, node) = NULL;
    }
    own->remembered = NULL;
}

static const token_kind *require_kind(ao_node *node, ao_site site, ao_token_verb verb, const char *name) {
    ao_world *world = node->world;
    const token_kind *kind = table_get(&world->for_life.table, kind_key(name));
    if (!kind) {
        nearest nearest = {.wrong = name ? name : ""};
        FOR_EACH(declared, world->checks->token_kinds) nearest_offer(&nearest, (*declared)->config.kind);
        world_mistake(world, site, "the token kind \"%s\" is not declared with ao_token_kind()%s",
                      nearest.wrong, nearest.best ? nearest_hint(&nearest) : "");
    } else if (verb == AO_APPLY && kind->is_replica && !kind->is_replica[node->index]) {
        world_mistake(world, site, "%s applies \"%s\", but is not among its replicas (%s)", node->config.name,
                      name, kind->config.replicas);
    } else if (verb > AO_CANCEL) {
        world_mistake(world, site, "the verb must be AO_ISSUE, AO_APPLY or AO_CANCEL");
    }
    return world_counts(world) ? kind : NULL;
}

static token_act *make_act(ao_node *node, ao_site site, ao_token_verb verb, const token_kind *kind,
                           ao_token terms) {
    ao_world *world = node->world;
    uint64_t key = table_key(
        &tokens, hash_pair(terms.text ? hash_text(terms.text, (uintptr_t)kind) : (uintptr_t)kind, terms.id));
    token *token = run_entry(world, key, sizeof *token);
    terms.text = token->kind ? token->terms.text : arena_text(&world->for_run.arena, terms.text);
    terms.payee = arena_text(&world->for_run.arena, terms.payee);
    if (!token->kind) {
        *token = (struct token){.kind = kind, .key = key, .terms = terms};
        vector_push(world->checks->tokens, token);
    }
    if (verb == AO_ISSUE && !token->counts[AO_ISSUE]) token->terms = terms;
    token->announced |= verb == AO_ISSUE;
    token_act *act = arena_take(&world->for_run.arena, sizeof *act);
    *act = (token_act){token, verb, node, site, terms, world_now(world), NULL};
    run_limit_memory(world);
    return act;
}

static void record_act(const token_act *act) {
    bool external = act->verb == AO_APPLY && act->token->kind->config.where == AO_EXTERNAL;
    text line = {0};
    text_add(&line, (const char *[]){"issues ", "applies ", "cancels "}[act->verb]);
    print_token(&line, act->token);
    if (act->verb == AO_APPLY && *application(act->token, act->node)) text_add(&line, " again");
    /* An outline needs it only as a numbered effect. */
    record_kind kind =
        external && !world_traces(act->node->world, RECORD_TOKEN) ? RECORD_EFFECT : RECORD_TOKEN;
    world_record_text(act->node->world, act->site,
                      (record){.kind = kind, .number = external, .subject = subject_of(act->token)}, "%s",
                      line.bytes);
    text_free(&line);
}

/* Where the act counts. */
static ao_where place_of(const token_act *act) {
    const ao_token_config *config = &act->token->kind->config;
    const token_act *issue = act->token->last[AO_ISSUE];
    bool is_issuers = act->verb == AO_ISSUE || (act->verb == AO_CANCEL && issue && issue->node == act->node);
    return config->issued_at_once && is_issuers ? AO_EXTERNAL : config->where;
}

void ao_token_at(ao_site site, ao_node *node, ao_token_verb verb, const char *name, ao_token terms) {
    const token_kind *kind =
        require_handler_of(node, site, "a token call") ? require_kind(node, site, verb, name) : NULL;
    if (!kind) return;
    token_act *act = make_act(node, site, verb, kind, terms);
    node_checks *own = checks_of(node);
    bool is_effect = verb == AO_APPLY && kind->config.where == AO_EXTERNAL;
    if (world_traces(node->world, is_effect ? RECORD_EFFECT : RECORD_TOKEN)) record_act(act);
    ao_where where = place_of(act);
    if (where == AO_STORE) {
        *(own->first_act ? &own->last_act->next : &own->first_act) = act;
        own->last_act = act;
        return;
    }
    count(act);
    if (where == AO_MEMORY) {
        act->next = own->remembered;
        own->remembered = act;
    }
    node->world->run.deeds |= is_effect ? 4 : 8;
    if (is_effect) point_pass_effect(node->world);
}

static const token_act *uncommitted_application(const ao_world *world, const token *token) {
    FOR_EACH(node, world->nodes->all)
        for (const token_act *act = checks_of(*node)->first_act; act; act = act->next)
            if (act->token == token && act->verb == AO_APPLY) return act;
    return NULL;
}

static void check_applied(ao_world *world, token *token, ao_node *replica) {
    if (*application(token, replica)) return;
    const token_act *uncommitted = uncommitted_application(world, token);
    token_act missing = {.node = replica, .at_us = world_now(world)};
    if (uncommitted)
        fail(APPLICATION_UNCOMMITTED, token->last[AO_ISSUE], uncommitted);
    else if (replica)
        fail(MISSING_AT_REPLICA, token->last[AO_ISSUE], &missing);
    else
        fail(NEVER_APPLIED, token->last[AO_ISSUE], NULL);
}

void tokens_check_at_end(ao_world *world) {
    FOR_EACH(each, world->checks->tokens) {
        token *token = *each;
        const token_kind *kind = token->kind;
        if (world->run.stopped) return;
        if (kind->config.where == AO_STORE && token->counts[AO_APPLY] && !token->counts[AO_ISSUE])
            fail(ISSUE_UNCOMMITTED, token->last[AO_APPLY], NULL);
        if (!token->counts[AO_ISSUE] || token->counts[AO_CANCEL] || kind->config.at_most_once) continue;
        if (!kind->is_replica) check_applied(world, token, NULL);
        for (size_t at = 0; kind->is_replica && at < world->nodes->all.count; at++)
            if (kind->is_replica[at] && ao_state(world->nodes->all.items[at]))
                check_applied(world, token, world->nodes->all.items[at]);
    }
}
