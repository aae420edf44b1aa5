#!/bin/sh
# Run a command beside a PostgreSQL server of its own, and let the tests start a local Spark.
set -eu
for program in initdb java; do
    PATH="$PATH:$(pg_config --bindir 2>/dev/null || true)"
    command -v $program >/dev/null || { echo "Install PostgreSQL and Java 17 or later." >&2; exit 2; }
done
folder=$(mktemp -d)
# The server refuses to run as root.
as_owner=""
if [ "$(id -u)" = 0 ]; then
    chown nobody "$folder"
    as_owner="runuser -u nobody --"
fi
server() { (cd "$folder" && $as_owner "$@" >/dev/null); }
trap 'server pg_ctl -D data -m immediate stop || true; rm -rf "$folder"' EXIT
trap 'exit 130' INT TERM
server initdb -D data -U tests -E UTF8 --no-locale --no-sync -A trust
# It listens on no port, only on a socket in its own folder.
server pg_ctl -D data -l log -w -o "-c listen_addresses= -k $folder -F" start
ROCFRONT_TEST_POSTGRES="host=$folder user=tests dbname=postgres" ROCFRONT_TEST_SPARK=1 "$@"
