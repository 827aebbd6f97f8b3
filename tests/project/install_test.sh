#!/usr/bin/env bash
# An installed prefix works wherever it is moved: a program builds against it with find_package,
# and the installed shell reads what that program wrote.
# Usage: install_test.sh CMAKE BUILD_FOLDER [OPTION FOR THE PROGRAM'S CMAKE...]
set -euo pipefail
cmake=$1
build=$(realpath "$2")
shift 2
consumer=$(realpath "$(dirname "${BASH_SOURCE[0]}")/consumer")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

"$cmake" --install "$build" --prefix "$work/first"
mv first "moved prefix"

"$cmake" -S "$consumer" -B consumer "-Dostraca_ROOT=$work/moved prefix" "$@"
"$cmake" --build consumer
id=$(consumer/consumer)

expected="$id|10086|54.90"
found=$("moved prefix/bin/ostraca" shop "SELECT * FROM orders")
if [[ $found != "$expected" ]]; then
  echo "expected $expected but the installed shell printed $found" >&2
  exit 1
fi
