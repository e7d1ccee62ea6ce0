#!/usr/bin/env bash
# Writes the tables of results/verify/ again. Eight pegs take most of the time and memory.
set -euo pipefail
cd "$(dirname "$0")/.."
cargo build --release
for case in 4:21 5:35 6:35 7:56 8:84; do
  pegs=${case%:*}
  table=$(target/release/benares verify --pegs "$pegs" --discs "1..${case#*:}" --strategy priced \
    --format csv --layers "results/verify/layers-$pegs-pegs.csv")
  echo "$table" >"results/verify/$pegs-pegs.csv"
done
