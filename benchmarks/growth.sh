#!/usr/bin/env bash
# Times the commands on inputs that grow in one direction each. Needs GNU time and ../shared.
set -euo pipefail
cd "$(dirname "$0")/.."
tcsat=$(realpath "${1:-target/release/tcsat}")
inputs=$(realpath ../shared/conformance/faults/large_inputs.py)
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

# measure KIND N ARGUMENTS…: the input is `input.tcsat`, or `input.csv` for results.
measure() {
    python3 "$inputs" "$1" "$2" | tee input.tcsat >input.csv
    local status=0
    /usr/bin/time -o figures -f '%e s, %M KB' "$tcsat" "${@:3}" >/dev/null 2>errors || status=$?
    echo "$3 on $1 $2: $(tail -n 1 figures)"
    # A negative verdict is an answer too.
    [ "$status" -le 1 ] || { cat errors; exit 1; }
}

python3 "$inputs" plain 20 >plain.tcsat
measure assignments 1000 check input.tcsat
measure skips 2000 check input.tcsat
measure skip_chain 200 report input.tcsat -o report.html
measure invalid_values 200 report input.tcsat -o report.html
measure shares 20 solve input.tcsat --effort fast
measure cart 8 solve input.tcsat
measure bands 400 solve input.tcsat
measure seats 20 solve input.tcsat
measure orders 10 solve input.tcsat
measure wide 60 solve input.tcsat -t 3 --max-tests 20
measure flaky_results 10000 review plain.tcsat input.csv input.csv
measure flaky_results 100000 review plain.tcsat input.csv input.csv
