#!/usr/bin/env bash
# Repeats the record of docs/records.md: 35 discs on five pegs, searched twice, then checked.
# Usage: experiments/five-pegs.sh FOLDER. The certificate takes 1.5 GB there.
set -euo pipefail
out=${1:?give a folder for the tables and the certificate}
mkdir -p "$out"
cargo build --release --manifest-path "$(dirname "$0")/../Cargo.toml"
benares=$(dirname "$0")/../target/release/benares

question=(verify --pegs 5 --discs 1..35 --format csv)
"$benares" "${question[@]}" --memory 6G --layers "$out/layers-5-pegs.csv" >"$out/5-pegs.csv"
"$benares" "${question[@]}" --memory 8G --threads 1 --certificate "$out/five.proof" \
  --layers "$out/layers-again.csv" | cmp - "$out/5-pegs.csv"
cmp "$out/layers-5-pegs.csv" "$out/layers-again.csv"
"$benares" check-proof "$out/five.proof" --format csv >"$out/proof-5-pegs.csv"
