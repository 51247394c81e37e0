/* The fault contract as a whole. */
#include "sim/contract.h"

#include "sim/ending.h"
#include "sim/interpreter.h"
#include "sim/link.h"

#define DEFAULT_SKEW_US AO_SECONDS(60)
enum { DEFAULT_DRIFT = 10 * DRIFT_OF_ONE_PERCENT };

void contract_attach(ao_world *world) {
    world->contract = world_add_part(world, sizeof(contract), NULL);
    *world->contract = (contract){.horizon_us = UNSTATED,
                                  .settle_us = UNSTATED,
                                  .max_drops = UNLIMITED,
                                  .max_crashes = UNLIMITED,
                                  .max_events = DEFAULT_MAX_EVENTS,
                                  .max_delay_us = UNLIMITED_US,
                                  .max_outage_us = UNLIMITED_US,
                                  .max_skew_us = UNSTATED,
                                  .max_drift = UNSTATED};
}

void contract_finish_setup(ao_world *world) {
    contract *contract = world->contract;
    bool is_stated = contract->max_skew_us != UNSTATED || contract->max_drift != UNSTATED;
    if (contract->max_skew_us == UNSTATED) contract->max_skew_us = is_stated ? 0 : DEFAULT_SKEW_US;
    if (contract->max_drift == UNSTATED) contract->max_drift = is_stated ? 0 : DEFAULT_DRIFT;
    contract->allowed |= contract->allow;
}

static void print_flags(text *out, unsigned flags) {
    for (unsigned rest; flags; flags = rest) {
        rest = flags & (flags - 1);
        text name = {0};
        fault_flag_print(&name, flags ^ rest);
        text_add(out, in_models_words(name.bytes));
        text_free(&name);
        text_add(out, !rest ? "" : rest & (rest - 1) ? ", " : " and ");
    }
}

static unsigned without_nothing(ao_world *world, ao_site site, unsigned flags) {
    if (flags & AO_NOTHING && flags != AO_NOTHING && (flags & AO_EVERYTHING) != AO_EVERYTHING)
        world_mistake(world, site, "\"nothing\" cannot be allowed together with a fault");
    /* With every bit set, a model means the faults that there were when it was written. */
    return flags & AO_NOTHING ? flags & AO_EVERYTHING : flags & ~(unsigned)HIDDEN_FLAGS;
}

static unsigned fitting_flags(ao_world *world, ao_site site, unsigned flags, unsigned fitting,
                              const char *hint) {
    flags = without_nothing(world, site, flags);
    unsigned excused = (flags & AO_EVERYTHING) == AO_EVERYTHING ? AO_EVERYTHING : 0;
    if (!(flags & ~fitting & ~excused)) return flags & fitting;
    text others = {0};
    print_flags(&others, (link_flags | node_flags) & ~fitting);
    world_mistake(world, site, "%s are for %s or ao_contract()", others.bytes, in_models_words(hint));
    text_free(&others);
    return flags & fitting;
}

unsigned flags_for_node(ao_world *world, ao_site site, unsigned flags) {
    return fitting_flags(world, site, flags, node_flags, "links: give them to ao_link()");
}

unsigned flags_for_link(ao_world *world, ao_site site, unsigned flags) {
    return fitting_flags(world, site, flags, link_flags, "nodes: give them to ao_add_node()");
}

bool require_durations(ao_world *world, ao_site site, const int64_t *durations_us, size_t count) {
    for (size_t at = 0; at < count; at++)
        if (durations_us[at] < 0 || durations_us[at] > MAX_TIME_US)
            world_mistake(world, site, "a time must be from 0 to 1000000000s");
    return !world->run.stopped;
}

static void set_max_drift(ao_world *world, ao_site site, double percent) {
    double drift = percent == AO_NONE ? 0 : percent * DRIFT_OF_ONE_PERCENT + 0.5;
    if (percent == AO_NONE || (drift >= 1 && drift < MAX_DRIFT + 1))
        world->contract->max_drift = (int64_t)drift;
    else
        world_mistake(world, site, "max_drift_percent must be from 0.0001 to 90");
}

void ao_contract_at(ao_site site, ao_world *world, ao_contract_config config) {
    int64_t durations_us[] = {config.horizon_us, config.settle_us, config.max_delay_us, config.max_outage_us,
                              config.max_skew_us};
    if (!require_setup(world, site, "ao_contract") ||
        !require_durations(world, site, durations_us, COUNT_OF(durations_us)))
        return;
    contract *contract = world->contract;
    if (config.max_events == AO_NONE) world_mistake(world, site, "max_events must be at least 1");
    if (config.allow) contract->allow = without_nothing(world, site, config.allow);
    if (config.horizon_us) contract->horizon_us = OR_NONE(config.horizon_us);
    if (config.horizon_us) contract->horizon_site = site_kept(site);
    if (config.settle_us) contract->settle_us = OR_NONE(config.settle_us);
    if (config.max_drops) contract->max_drops = OR_NONE(config.max_drops);
    if (config.max_crashes) contract->max_crashes = OR_NONE(config.max_crashes);
    if (config.max_delay_us) contract->max_delay_us = OR_NONE(config.max_delay_us);
    if (config.max_outage_us) contract->max_outage_us = OR_NONE(config.max_outage_us);
    if (config.max_skew_us) contract->max_skew_us = OR_NONE(config.max_skew_us);
    if (config.max_drift_percent != 0) set_max_drift(world, site, config.max_drift_percent);
    if (config.max_events) contract->max_events = MIN(config.max_events, INT32_MAX);
}

int64_t contract_longest_bound_us(const ao_world *world) {
    int64_t longest_us =
        MAX(world->contract->max_delay_us % UNLIMITED_US, world->contract->max_outage_us % UNLIMITED_US);
    FOR_EACH(rule, world->links->rules) longest_us = MAX(longest_us, OR_NONE(rule->config.max_delay_us));
    return longest_us;
}
