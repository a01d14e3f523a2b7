#!/bin/bash
# Runs init, check, build and serve with an installed command, in a folder of its own.
# usage: try-install.sh COMMAND
set -euo pipefail

command=$(realpath "$1")
folder=$(mktemp -d)
server=
trap '[ -z "$server" ] || kill "$server"; rm -rf "$folder"' EXIT
cd "$folder"

"$command" init site
"$command" check --root site --strict
"$command" build --root site --strict
test -s site/public/example/cluster.json
"$command" licenses >notices
grep -q pulldown-cmark notices

mkfifo address
"$command" serve --root site --port 0 >address &
server=$!
read -r -t 60 url <address
curl --noproxy '*' --fail --silent --output page "${url}example/"
grep -q '16 nodes' page
echo "$1 works away from the checkout."
