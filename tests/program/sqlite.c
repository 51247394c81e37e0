/* Moves money and large rows about in SQLite, and tells a client of each commit. Usage: sqlite JOURNAL_MODE
 * SYNCHRONOUS */
#include <arpa/inet.h>
#include <assert.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static sqlite3 *database;
static char answer[32];

static int keep_answer(void *unused, int count, char **values, char **names) {
    (void)unused, (void)count, (void)names;
    snprintf(answer, sizeof answer, "%s\n", values[0]);
    return 0;
}

static const char *run(const char *statements) {
    if (!sqlite3_exec(database, statements, keep_answer, NULL, NULL)) return answer;
    puts(sqlite3_errmsg(database));
    exit(1);
}

int main(int argc, char **argv) {
    assert(argc == 3);
    sqlite3_open("bank.db", &database);
    run(sqlite3_mprintf("PRAGMA synchronous = %s; PRAGMA journal_mode = %s; PRAGMA wal_autocheckpoint = 12; "
                        "PRAGMA cache_size = 2",
                        argv[2], argv[1]));
    run("CREATE TABLE IF NOT EXISTS accounts AS SELECT 0 AS id, 100 AS balance, '' AS note UNION SELECT 1, "
        "0, '';"
        "CREATE TABLE IF NOT EXISTS moves (id INTEGER PRIMARY KEY, note)");
    assert(!strcmp(run("PRAGMA integrity_check"), "ok\n"));
    assert(!strcmp(
        run("SELECT sum(balance) = 100 AND min(balance) = (SELECT count(*) FROM moves) FROM accounts"),
        "1\n"));
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(80)};
    if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 9)) return 1;
    for (char request;;) {
        int client = accept(listener, NULL, NULL);
        if (read(client, &request, 1) == 1 && request == 'M')
            run("BEGIN; UPDATE accounts SET balance = balance + 2 * id - 1, note = printf('%.5000c', char(65 "
                "+ balance % 26));"
                "INSERT INTO moves (note) VALUES (printf('%.3000c', 'x')); COMMIT");
        run("SELECT count(*) FROM moves");
        send(client, answer, strlen(answer), MSG_NOSIGNAL);
        close(client);
    }
}
