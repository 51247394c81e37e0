/* The database node: its life cycle, and its end of requests and replies. */
#include "database.h"
#include "transactions/transactions.h"

#include <anyorder/host.h>

#include <stdlib.h>
#include <string.h>

static database *databases;

static bool read_marked(value_list *list, const void *bytes, size_t size, int64_t mark, size_t head) {
    return wire_read(list, bytes, size) && list->count >= head && list->items[0].integer == mark;
}

static void run_as_one(database *database, const ao_message *message, const value_list *payload) {
    static wire reply;
    ao_site site;
    ao_sql request = sql_request_of(payload->items, payload->count, &site);
    database->is_handling = true;
    if (sql_request_run(database, site, request, &reply)) {
        database_keep(database, site);
        database->has_changed = true;
        sql_functions_count_tokens(database, site, &database->token_acts);
        ao_commit_at(site, database->node);
    }
    database->is_handling = false;
    ao_send_at(site, database->node, message->from, message->type, reply.bytes, reply.size);
}

static void handle_request(ao_node *node, const ao_message *message) {
    static value_list list;
    database *database = ao_user();
    if (database->engine && engine_take_timer(database->engine, message)) return;
    if (!message->from || !read_marked(&list, message->payload, message->size, MARK_OF_REQUEST, REQUEST_HEAD))
        ao_end_run((ao_site){0}, AO_MISTAKE, NULL,
                   "%s is a database, and \"%s\" was not sent with ao_sql_send()", ao_name(node),
                   message->type);
    else if (database->engine)
        engine_receive(database->engine, message, &list);
    else
        run_as_one(database, message, &list);
}

static void describe_request(const ao_message *message, ao_fields *out) {
    value_list list = {0};
    if (read_marked(&list, message->payload, message->size, MARK_OF_REQUEST, REQUEST_HEAD)) {
        ao_field_text(out, "sql", list.items[REQUEST_SQL].bytes);
        ao_field_open(out, "values", AO_LIST);
        for (size_t at = REQUEST_HEAD; at < list.count; at++)
            sql_fields_write_value(out, NULL, list.items[at], DEFAULT_DECIMALS);
        ao_field_close(out);
        if (list.items[REQUEST_CONNECTION].integer)
            ao_field_int(out, "connection", list.items[REQUEST_CONNECTION].integer);
    }
    free(list.items);
}

static void destroy(void *user) {
    database *database = user, **link = &databases;
    while (*link != database) link = &(*link)->next;
    *link = database->next;
    for (size_t at = 0; at < CACHED_STATEMENTS; at++) {
        sqlite3_finalize(database->statements[at].compiled);
        free(database->statements[at].sql);
    }
    for (size_t at = 0; at < database->table_count; at++) {
        sqlite3_finalize(database->tables[at].select);
        sqlite3_free(database->tables[at].name);
    }
    engine_close(database->engine);
    sqlite3_close(database->connection);
    sqlite3_vfs_unregister(&database->file_system);
    sqlite3_free(database->from_schema.bytes);
    sqlite3_free(database->from_snapshot.bytes);
    free(database->tables);
    free(database->token_acts.bytes);
    free(database);
}

static bool refuse_schema(const database *database) {
    ao_end_run(database->site, AO_MISTAKE, NULL, "in the database's schema: %s",
               sqlite3_errmsg(database->connection));
    return false;
}

static bool run_schema(database *database, const char *schema) {
    if (sqlite3_exec(database->connection, schema, NULL, NULL, NULL)) return refuse_schema(database);
    database_note_settings(database);
    return true;
}

static bool has_valid_isolation(ao_site site, ao_database_config config) {
    const char *why = NULL;
    if ((unsigned)config.isolation > AO_SERIALIZABLE)
        why = "isolation must be one of the values of ao_isolation";
    if (config.idle_timeout_us < 0) why = "idle_timeout_us cannot be negative";
    if (config.idle_timeout_us && !config.isolation)
        why = "idle_timeout_us is for open transactions, so it needs the setting \"isolation\"";
    if (why) ao_end_run(site, AO_MISTAKE, NULL, "a database's %s", why);
    return !why;
}

static bool open_with_schema(database *database, ao_database_config config) {
    if (!config.schema) config.schema = "";
    if (!sql_functions_open(database)) return refuse_schema(database);
    sql_request_guard(database);
    if (!(config.isolation ? engine_open(database, config) : run_schema(database, config.schema)))
        return false;
    database_note_start(database);
    return true;
}

static int read_decimals(ao_site site, unsigned decimals) {
    if (decimals == AO_NONE) return 0;
    if (decimals > MOST_DECIMALS)
        ao_end_run(site, AO_MISTAKE, NULL, "a database's decimals must be 0 to %d, not %d", MOST_DECIMALS,
                   (int)decimals);
    return decimals ? (int)decimals : DEFAULT_DECIMALS;
}

ao_node *ao_add_database_at(ao_site site, ao_world *world, ao_database_config config) {
    database *database = ao_allocate(NULL, sizeof *database);
    *database =
        (struct database){.site = site, .decimals = read_decimals(site, config.decimals), .next = databases};
    databases = database;
    ao_on_destroy(world, destroy, database);
    database->node = ao_add_node_at(site, world,
                                    (ao_node_config){.name = config.name,
                                                     .start = config.isolation ? engine_start : NULL,
                                                     .fields = config.tables ? sql_fields_write : NULL,
                                                     .allow = config.allow,
                                                     .user = database});
    ao_on_at(site, database->node, "*",
             (ao_handler){.handle = handle_request, .describe = describe_request, .user = database});
    if (database->node)
        ao_add_memory(database->node,
                      (ao_memory){.reset = database_reset, .user = database, .save = sql_snapshot_save});
    bool valid = has_valid_isolation(site, config) && open_with_schema(database, config);
    for (const char *next = config.tables; valid && next && *(next += strspn(next, ", \t\n"));) {
        size_t size = strcspn(next, ", \t\n");
        valid = sql_fields_add_table(database, site, next, size);
        next += size;
    }
    return database->node;
}

void ao_sql_send_at(ao_site site, ao_node *node, const char *database, const char *type, ao_sql request) {
    static wire payload;
    payload.size = 0;
    wire_add(&payload, AO_INT(MARK_OF_REQUEST));
    wire_add(&payload, AO_INT(request.tag));
    wire_add(&payload, AO_INT(request.connection));
    wire_add(&payload, AO_INT(ao_last_start(node).count));
    wire_add(&payload, AO_TEXT(site.file));
    wire_add(&payload, AO_INT(site.line));
    wire_add(&payload, AO_TEXT(request.sql ? request.sql : ""));
    for (size_t at = 0; at < request.count; at++) wire_add(&payload, request.values[at]);
    ao_send_at(site, node, database, type, payload.bytes, payload.size);
}

ao_sql_rows ao_sql_reply_at(ao_site site, const ao_message *reply) {
    static value_list list;
    static const ao_sql_value null;
    if (!read_marked(&list, reply->payload, reply->size, MARK_OF_REPLY, REPLY_HEAD)) {
        ao_end_run(site, AO_MISTAKE, NULL, "\"%s\" is not a database's reply", reply->type);
        return (ao_sql_rows){.error = "not a reply", .names = &null, .values = &null};
    }
    size_t width = (size_t)list.items[REPLY_WIDTH].integer;
    size_t count = width ? (list.count - REPLY_HEAD) / width - 1 : 0;
    for (size_t at = 0; !count && at <= width; at++) value_list_add(&list, null);
    const ao_sql_value *head = list.items;
    return (ao_sql_rows){.tag = (uint64_t)head[REPLY_TAG].integer,
                         .error = head[REPLY_ERROR].bytes,
                         .changes = head[REPLY_CHANGES].integer,
                         .count = count,
                         .width = width,
                         .names = head + REPLY_HEAD,
                         .values = head + REPLY_HEAD + width,
                         .sqlstate = head[REPLY_SQLSTATE].bytes};
}

ao_sql_rows ao_sql_read_at(ao_site site, ao_node *node, ao_sql request) {
    static wire reply;
    database *database = databases;
    while (database && database->node != node) database = database->next;
    reply.size = 0;
    if (database) {
        database_refresh(database);
        database->is_checking = true;
        sql_request_run(database, site, request, &reply);
        database->is_checking = false;
    } else {
        ao_end_run(site, AO_MISTAKE, NULL, "ao_sql_read needs a node made by ao_add_database()");
    }
    return ao_sql_reply_at(
        site, &(ao_message){.type = "", .payload = reply.size ? reply.bytes : "", .size = reply.size});
}
