#!/usr/bin/env bash
# Starts or stops a throwaway server on the loopback: server.sh start|stop postgres|temporal FOLDER PORT
# PostgreSQL takes the user `postgres` with no password, or over TLS `secured` with the password `pass word`.
set -euo pipefail
action=$1 server=$2 folder=$3/$2 port=$4
PATH=$PATH:$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)
mkdir -p "$folder" && cd "$folder"

# PostgreSQL will not run as root.
unprivileged() { if [ "$(id -u)" = 0 ]; then runuser -u nobody -- "$@"; else "$@"; fi; }

create_postgres() {
    [ "$(id -u)" != 0 ] || chown nobody .
    unprivileged initdb --no-sync --username postgres --auth trust --encoding UTF8 --locale C data
    key=(-nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -days 2)
    unprivileged openssl req -x509 "${key[@]}" -subj /CN=authority -keyout ca.key -out ca.crt
    unprivileged openssl req -x509 "${key[@]}" -subj /CN=localhost -keyout data/server.key -out data/server.crt \
        -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost
    echo "CREATE ROLE secured LOGIN SUPERUSER PASSWORD 'pass word'" | unprivileged postgres --single -D data postgres
    printf '%s\n' 'hostssl all secured 127.0.0.1/32 scram-sha-256' 'host all postgres 127.0.0.1/32 trust' > data/pg_hba.conf
}

case "$action $server" in
"start postgres")
    [ -d data ] || create_postgres > created.log 2>&1
    unprivileged pg_ctl -s -D data -l data/log -o "-h 127.0.0.1 -p $port -k '' -l -N 300" start
    ;;
"stop postgres") unprivileged pg_ctl -s -D data -m immediate stop ;;
"start temporal")
    TEMPORAL_VERSION_CHECK_DISABLED=1 temporal server start-dev --headless --ip 127.0.0.1 --port "$port" \
        --db-filename history.sqlite >> log 2>&1 &
    echo $! > pid
    for _ in $(seq 120); do
        temporal workflow count --address "127.0.0.1:$port" > /dev/null 2>&1 && exit
        sleep 0.5
    done
    cat log && exit 1
    ;;
"stop temporal") kill -KILL "$(cat pid)" ;;
*) exit 2 ;;
esac
