/* The fault contract as a whole. */
#include "sim/contract.h"

#include "sim/ending.h"
#include "sim/link.h"

void contract_attach(ao_world *world) {
    world->contract = world_add_part(world, sizeof(contract), NULL);
    *world->contract = (contract){.horizon_us = UNSTATED,
                                  .settle_us = UNSTATED,
                                  .max_drops = UNLIMITED,
                                  .max_crashes = UNLIMITED,
                                  .max_events = DEFAULT_MAX_EVENTS,
                                  .max_delay_us = UNLIMITED_US,
                                  .max_outage_us = UNLIMITED_US};
}

static void print_flags(text *out, unsigned flags) {
    for (unsigned rest; flags; flags = rest) {
        rest = flags & (flags - 1);
        fault_flag_print(out, flags ^ rest);
        text_add(out, !rest ? "" : rest & (rest - 1) ? ", " : " and ");
    }
}

static unsigned without_nothing(ao_world *world, ao_site site, unsigned flags) {
    if (flags & AO_NOTHING && flags != AO_NOTHING && (flags & AO_EVERYTHING) != AO_EVERYTHING)
        world_mistake(world, site, "\"nothing\" cannot be allowed together with a fault");
    return flags & ~AO_NOTHING;
}

static unsigned fitting_flags(ao_world *world, ao_site site, unsigned flags, unsigned fitting,
                              const char *hint) {
    flags = without_nothing(world, site, flags);
    unsigned excused = (flags & AO_EVERYTHING) == AO_EVERYTHING ? AO_EVERYTHING : 0;
    if (!(flags & ~fitting & ~excused)) return flags & fitting;
    text others = {0};
    print_flags(&others, (link_flags | node_flags) & ~fitting);
    world_mistake(world, site, "%s are for %s or ao_contract()", others.bytes, hint);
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

void ao_contract_at(ao_site site, ao_world *world, ao_contract_config config) {
    int64_t durations_us[] = {config.horizon_us, config.settle_us, config.max_delay_us, config.max_outage_us};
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
    if (config.max_events) contract->max_events = MIN(config.max_events, INT32_MAX);
}

int64_t contract_longest_bound_us(const ao_world *world) {
    int64_t longest_us =
        MAX(world->contract->max_delay_us % UNLIMITED_US, world->contract->max_outage_us % UNLIMITED_US);
    FOR_EACH(rule, world->links->rules) longest_us = MAX(longest_us, OR_NONE(rule->config.max_delay_us));
    return longest_us;
}
