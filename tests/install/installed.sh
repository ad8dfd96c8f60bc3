#!/usr/bin/env bash
# Install the package outside the checkout, from a wheel and from its git address, and build the
# report with each. Neither environment is activated, and pip picks its own versions.
set -euo pipefail
repo=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

install() { # into a new environment called $1, from $2
    "$repo/.venv/bin/python" -m venv "$scratch/$1"
    "$scratch/$1/bin/python" -m pip install --quiet "$2"
}

"${UV:-uv}" build --quiet --out-dir "$scratch/dist"
cd "$scratch"

echo "From a wheel: the full report must equal the published results."
install "wheel énv" dist/*.whl
"wheel énv/bin/fairroll" build "my café report"
"wheel énv/bin/fairroll" verify "my café report"
test -s "my café report/book/_build/html/index.html"

echo "From git: with another seed and size, only the simulated results may differ."
install "git énv" "git+$("$repo/.venv/bin/python" -c 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())' "$repo")"
"git énv/bin/fairroll" init "dés & co"
"git énv/bin/fairroll" build "dés & co" --samples 1,000 --seed 2 --cores 2
test -s "dés & co/book/_build/html/index.html"
verdict=$("git énv/bin/fairroll" verify "dés & co" || true)
echo "$verdict"
[[ $verdict == "Every exact value matches."* ]]
