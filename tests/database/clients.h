/* A script in which the nodes "a" and "b" send SQL to the database "db", and keep its replies as text. */
#ifndef CLIENTS_H
#define CLIENTS_H

#include <anyorder/database.h>
#include <anyorder/script.h>

/* Connections from CONNECTIONS_OF_A on are those of "b". */
enum { CONNECTIONS_OF_A = 3, CONNECTIONS = 4, REPLY_SIZE = 400 };

/* Closes the script that was open. Tokens of the kind "payment" are at most once. */
ao_script *clients_open(ao_database_config config);
void clients_close(void);

/* Sends the SQL, and lets 10 ms pass. */
void clients_send(int connection, const char *sql);
void clients_send_request(ao_sql request);

/* What has been answered since the last call, or "" for nothing: "ok", "changed 2", the rows as in
 * "(1,10)(2,20)", or "error 40001". Several replies have "; " between them. */
const char *clients_take(int connection);

/* The script's failure or mistake, or "". */
const char *clients_report(void);

#endif
