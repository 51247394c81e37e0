#!/usr/bin/env bash
# A snapshot has the database's rows and sequences, and every run from it starts with them. Also: `decimals`.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

model=$ROOT/tests/database/notes.lua

# run STATUS SQL [FLAG...]: under the settings in `mode` and `schema`.
run() {
    exits "$1" "$BIN/anyorder" run "$model" "${mode[@]}" --set "schema=${schema//$'\n'/}" --set "sql=$2" "${@:3}"
}

# digest SQL [FLAG...]
digest() {
    run 0 "$@"
    grep -o 'digest [0-9a-f]*' stdout
}

awkward="('it''s', 1.0 / 3), (x'00ff', 9e999), (CAST(x'610062' AS TEXT), -1e-300), (NULL, 2.0), (-9223372036854775808, 0.1)"
for level in "" "read committed"; do
    mode=(--set decimals=17 ${level:+--set "isolation=$level"})
    schema="PRAGMA foreign_keys = ON; CREATE TABLE notes (id INTEGER PRIMARY KEY AUTOINCREMENT, body, price REAL);
        CREATE TABLE \"a \`log\`\" (note REFERENCES notes ON DELETE CASCADE);
        CREATE TRIGGER logged AFTER INSERT ON notes BEGIN INSERT INTO \"a \`log\`\" VALUES (NEW.id); END;
        INSERT INTO notes (body) VALUES ('from the schema')"
    written=$(digest "INSERT INTO notes (body, price) VALUES $awkward, (0, 0); DELETE FROM notes WHERE id IN (1, 7)" \
        --write-snapshot first.jsonl)
    same "$(digest "SELECT 1" --commands first.jsonl --write-snapshot second.jsonl)" "$written"
    cmp first.jsonl second.jsonl || fail "a snapshot changes on its way through a run"
    run 0 "INSERT INTO notes (body) VALUES (0); SELECT max(note) || ' of ' || count(*) AS x FROM \"a \`log\`\"" --commands first.jsonl
    says 'gave 8 of 6'

    # The digest would diverge if one run saw what another had written.
    exits 0 "$BIN/anyorder" fuzz "$model" "${mode[@]}" --set "schema=${schema//$'\n'/}" --commands first.jsonl \
        --set "sql=INSERT INTO notes (body) SELECT count(*) FROM notes" --engine random --seed 1 --runs 200

    while IFS='|' read -r key text complaint; do
        jq -cn --arg key "$key" --arg text "$text" '{node: "db", $key, $text}' >bad.jsonl
        run 2 "SELECT 1" --commands bad.jsonl
        says "the snapshot's" "$complaint"
    done <<'END'
table gone||no such table: gone
table notes|(colour) VALUES (1)|no column named colour
table a `log`|(note) VALUES (99)|breaks a foreign key
sequence gone|1|no such sequence
image|not a database|does not fit
rows||its keys are
END
done

# A run that commits many rows is reset in another way than one that commits few.
many="WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1200) INSERT INTO notes (body) SELECT i FROM n"
exits 0 "$BIN/anyorder" fuzz "$model" --set isolation=snapshot --set "schema=CREATE TABLE notes (id SERIAL, body)" \
    --set "sql=$many; COMMIT; DELETE FROM notes WHERE id > 2" --engine random --seed 1 --runs 20

# What is not committed is left out, but the numbers that it drew stay drawn.
mode=(--set isolation=snapshot)
schema="CREATE TABLE notes (id SERIAL PRIMARY KEY, body); CREATE SEQUENCE tickets START WITH 100 INCREMENT BY 10"
run 0 "BEGIN; INSERT INTO notes (body) VALUES (nextval('tickets'))" --write-snapshot open.jsonl
run 0 "INSERT INTO notes (body) VALUES (nextval('tickets')); SELECT group_concat(id || ':' || body) AS x FROM notes" --commands open.jsonl
says 'gave 2:110'

# Without an isolation level, a request can change the schema.
mode=()
schema="CREATE TABLE notes (body PRIMARY KEY) WITHOUT ROWID; CREATE VIRTUAL TABLE words USING fts4(body)"
run 0 "INSERT INTO notes VALUES ('kept'); INSERT INTO words VALUES ('two words')" --write-snapshot rows.jsonl
run 0 "SELECT notes.body || ' ' || words.body AS x FROM notes, words WHERE words MATCH 'two'" --commands rows.jsonl
says 'gave kept two words'
run 0 "CREATE TABLE more (x); INSERT INTO more VALUES ('added')" --write-snapshot image.jsonl
run 0 "SELECT x FROM more" --commands image.jsonl
says 'gave added'

# The first release wrote this line, and no rows.
echo '{"node": "db", "key": "sqlite", "text": ""}' >old.jsonl
exits 0 "$BIN/anyorder" fuzz "$model" --set "schema=$schema" --commands old.jsonl \
    --set "sql=INSERT INTO notes SELECT count(*) FROM notes" --engine random --seed 1 --runs 200

# A statement on a STRICT table points to that table's definition, which must outlast the reset.
exits 0 "$BIN/anyorder" fuzz "$model" --set "schema=CREATE TABLE notes (body INTEGER) strict" \
    --set "sql=INSERT INTO notes VALUES ('1')" --engine random --seed 1 --runs 200

schema="CREATE TABLE notes (id INTEGER PRIMARY KEY, price REAL)"
for case in "|0.666667" "2|0.67" "0|1"; do
    decimals=${case%|*}
    mode=(${decimals:+--set "decimals=$decimals"})
    run 0 "INSERT INTO notes VALUES (1, 2.0 / 3)"
    grep -qx -- " *notes.1.price absent -> ${case#*|}" stdout || fail "the price is not ${case#*|}"
done
mode=(--set decimals=18)
run 2 "SELECT 1"
says 'decimals must be 0 to 17, not 18'
