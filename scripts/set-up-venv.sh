#!/bin/sh
# Brings .venv/ in line with requirements.txt. Its argument is the Python to create it with.
set -eu

python=$1
stamp=.venv/installed-from
# The path counts because the programs in .venv/bin have it written into them.
wanted="$(pwd -P) $(cat requirements.txt pyproject.toml | cksum)"

fail() {
    echo "$1" >&2
    exit 1
}

is_recent() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

has_pip() {
    { .venv/bin/python -m pip --version || .venv/bin/python -m ensurepip; } >/dev/null 2>&1 &&
        .venv/bin/python -m pip --version >/dev/null 2>&1
}

create_venv() {
    is_recent "$python" ||
        fail "Lorewell needs Python 3.11 or newer, which \"$python\" is not. Name one: make PYTHON=python3.12 run"
    "$python" -m venv --clear .venv >/dev/null 2>&1 ||
        fail "\"$python -m venv .venv\" failed. On Debian or Ubuntu, install python3-venv."
}

install() {
    .venv/bin/python -m pip install --quiet --disable-pip-version-check "$@" >>.venv/pip.log 2>&1 ||
        fail "Could not install the Python packages. Check the network and try again; .venv/pip.log has the details."
}

# Two makes at once take turns, where the system has flock.
if command -v flock >/dev/null; then
    exec 9<Makefile
    flock 9 || true
fi

if [ -x .venv/bin/python ] && [ "$(cat $stamp 2>/dev/null)" = "$wanted" ]; then
    exit 0
fi

echo "Setting up .venv/, which takes a few minutes the first time ..." >&2
if ! is_recent .venv/bin/python || ! has_pip; then
    create_venv
fi

# An install that was killed can leave a package half written, which pip takes for installed.
repair=
if [ -e .venv/installing ] || { [ -e $stamp ] && ! grep -qF "$(pwd -P) " $stamp; }; then
    repair=--ignore-installed
fi
rm -f $stamp .venv/pip.log
touch .venv/installing
install $repair --requirement requirements.txt
install --no-deps --no-build-isolation --editable .
echo "$wanted" >$stamp
rm .venv/installing
