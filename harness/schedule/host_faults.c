/* Turns a host's kind of fault into a row of the table. */
#include "schedule/fault_grammar.h"
#include "schedule/order.h"

#include <string.h>

enum { HOST_FORMAT_VERSION = 2, HOST_WEIGHT = 3 };

static bool is_word(const char *word) {
    return word && *word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyz_")];
}

static bool may_share_keyword(const ao_fault_kind *kind, unsigned points) {
    fault_kind last = fault_kind_count - 1;
    return last >= FIRST_HOST_FAULT && !strcmp(fault_rows[last].keyword, kind->keyword) &&
           points == AT(POINT_CHOICE) && fault_rows[last].points != points &&
           fault_rows[last].flag == kind->flag;
}

static fault_row make_row(const ao_fault_kind *kind, unsigned points) {
    return (fault_row){.keyword = ao_intern(kind->keyword),
                       .grammar = ao_intern(kind->grammar),
                       .version = HOST_FORMAT_VERSION,
                       .action = kind->crashes                ? ACTION_CRASH
                                 : points == AT(POINT_CHOICE) ? ACTION_ANSWER
                                                              : ACTION_CALL,
                       .points = points,
                       .flag = kind->flag,
                       .length = !strstr(kind->grammar, "{length}") ? NO_LENGTH
                                 : points == AT(POINT_ARRIVAL)      ? LENGTH_OF_DELAY
                                                                    : LENGTH_OF_OUTAGE,
                       .highest_value = !strstr(kind->grammar, "{value}") ? 0
                                        : kind->highest_value             ? kind->highest_value
                                                                          : AO_MAX_CHOICES - 1,
                       .swarm_weight = HOST_WEIGHT,
                       .uniform_weight = HOST_WEIGHT,
                       .strike = kind->strike,
                       .longest_us = kind->longest_us,
                       .needs_transport = kind->needs_transport,
                       .shares_keyword = may_share_keyword(kind, points)};
}

/* NULL if there is none. */
static const char *flaw_in_flag(const ao_fault_kind *kind, bool is_for_links) {
    const char *known = ao_flag_word(kind->flag);
    if (!kind->flag) return NULL;
    if (known && kind->flag_word && strcmp(known, kind->flag_word) != 0)
        return "has a flag that another has taken";
    if (known)
        return kind->flag & (is_for_links ? link_flags : node_flags)
                   ? NULL
                   : "must have a flag of links if it strikes a {message}, and else one of nodes";
    bool is_free = __builtin_popcount(kind->flag) == 1 && kind->flag >= AO_FIRST_HOST_FLAG &&
                   kind->flag < 1U << FLAG_BITS;
    return is_free && is_word(kind->flag_word) ? NULL
                                               : "needs one bit from AO_FIRST_HOST_FLAG on, and a flag_word";
}

static const char *flaw_in(const ao_fault_kind *kind, const fault_row *row) {
    if (!row->points) return "has a grammar that anyorder/host.h does not describe";
    if (kind->crashes && (row->points == AT(POINT_ARRIVAL) || !row->length))
        return "crashes a node, so it needs a {length} and no {message}";
    if (!kind->crashes && row->points & AT(POINT_EFFECT)) return "has a {moment}, so it must crash its node";
    if (row->action == ACTION_CALL && !row->strike) return "would do nothing: give it a strike function";
    if (row->highest_value >= AO_MAX_CHOICES ||
        (row->points != AT(POINT_CHOICE) && row->highest_value != kind->highest_value))
        return "needs a highest_value below AO_MAX_CHOICES if it has a {value}, and else none";
    if ((int)fault_kind_count == MAX_FAULT_KINDS) return "is one more than the table has room for";
    return flaw_in_flag(kind, row->points == AT(POINT_ARRIVAL));
}

void ao_add_fault_kind(const ao_fault_kind *kind) {
    if (!is_word(kind->keyword) || !kind->grammar)
        fatal("a kind of fault needs a grammar, and a keyword of small letters and underscores");
    fault_row row = make_row(kind, grammar_points(kind->grammar));
    const char *flaw = order_has_keyword(kind->keyword) && !row.shares_keyword
                           ? "has a keyword that is in use"
                           : flaw_in(kind, &row);
    if (flaw) fatal("the kind of fault \"%s\" %s", kind->keyword, flaw);
    if (row.flag && !ao_flag_word(row.flag)) {
        fault_flag_words[__builtin_ctz(row.flag)] = ao_intern(kind->flag_word);
        *(row.points == AT(POINT_ARRIVAL) ? &link_flags : &node_flags) |= row.flag;
        if (row.needs_transport) node_flags |= row.flag;
    }
    fault_rows[fault_kind_count++] = row;
}
