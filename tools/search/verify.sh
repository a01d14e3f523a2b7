#!/usr/bin/env bash
# Builds three real sites, and fails if search ranks worse or fetches more than its targets.
#
#   tools/search/verify.sh CLUSTERDOC [SHARED]
set -euo pipefail

clusterdoc=${1:?usage: verify.sh CLUSTERDOC [SHARED]}
here=$(dirname "$0")
shared=${2:-$here/../../../shared}
if [ ! -d "$shared/sites" ]; then
  echo "Search is not measured: $shared/sites is not there."
  exit 0
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for site in archer2 cscs csc; do
  mkdir "$work/$site"
  tar -xzf "$shared/sites/$site.tar.gz" -C "$work/$site"
  root=$(dirname "$work/$site"/*/mkdocs.yml)
  "$clusterdoc" build --root "$root" --out "$work/$site.out" --allow-errors >"$work/log" 2>&1 ||
    { cat "$work/log"; exit 1; }
done

measure() {
  echo "$2"
  node "$here/measure.js" "$work/$1.out" "$2" --min-mrr "$3" --max-bytes 60000
}
measure archer2 "$shared/search/archer2.queries.jsonl" 0.85
for queries in "$here"/*.queries.jsonl; do
  name=${queries##*/}
  measure "${name%%[-.]*}" "$queries" 0.80
done
