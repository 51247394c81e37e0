/* A model in C++, of C++ code that throws if a credit overtakes the opening of its account. */
#include "wallet.h"

#include <anyorder/blocking.h>
#include <anyorder/database.h>
#include <anyorder/host.h>
#include <anyorder/isolate.h>
#include <anyorder/script.h>

static const char *const owner = "a name too long to lie inside its string";

static void start(ao_node *node) {
    ao_send(node, "wallet", "Open", nullptr, 0);
    ao_send(node, "wallet", "Credit", nullptr, 0);
}

static void fields(ao_node *, ao_fields *out) {
    ao_field_int(out, "journal", static_cast<int64_t>(journal_size()));
    for (const auto &[name, cents] : balances()) ao_field_int(out, "cents", cents);
}

static void setup(ao_world *world) {
    ao_isolate(ao_add_node(world, "teller", .start = start, .fields = fields));
    ao_node *wallet = ao_isolate(ao_add_node(world, "wallet", .fields = fields));
    ao_on(wallet, "Open", [](ao_node *, const ao_message *) { open_account(owner); });
    ao_on(wallet, "Credit", [](ao_node *node, const ao_message *message) {
        int serial = static_cast<int>(message->size) + 1;
        ao_token_issue(node, "credit", serial, .amount = 5);
        credit(owner, 5);
        ao_token_apply(node, "credit", serial, .amount = 5);
    });
    ao_token_kind(world, "credit");
    ao_link(world, .ordered = ao_option_int("ordered") != 0);
}

static const ao_option options[] = {{.name = "ordered"}, {}};

AO_MODEL("wallet", .setup = setup, .options = options);
