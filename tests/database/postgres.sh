#!/usr/bin/env bash
# Runs a test against a PostgreSQL of its own, which listens only on a socket in the test's folder.
# Usage: postgres.sh PROGRAM [ARGUMENT...], and the program gets that folder before its arguments.
# shellcheck source=../support/lib.sh
source "$ROOT/tests/support/lib.sh"

programs=$(pg_config --bindir 2>/dev/null) || true
[[ -x "$programs/initdb" ]] || skip "PostgreSQL's server is not installed"
unset "${!PG@}" # these would send libpq elsewhere

# The server refuses to run as root.
as_owner=()
mkdir -m 700 server
if ((!EUID)); then
    as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
    chmod 711 "$scratch"
    chown nobody server
fi
folder=$scratch/server

exits 0 "${as_owner[@]}" "$programs/initdb" --pgdata "$folder/data" --username tester --auth trust --no-locale --no-sync
trap '"${as_owner[@]}" "$programs/pg_ctl" stop --pgdata "$folder/data" --mode immediate --silent || true; rm -rf "$scratch"' EXIT
exits 0 "${as_owner[@]}" "$programs/pg_ctl" start --pgdata "$folder/data" --log "$folder/log" --wait --options \
    "-c listen_addresses='' -c unix_socket_directories='$folder' -c port=5432 -c fsync=off -c autovacuum=off -c log_min_messages=fatal"

"$1" "$folder" "${@:2}"
