#!/bin/sh
# Installs what a job needs and is missing, then does the job.
set -eu
cd "$(dirname "$0")/.."

build="make gcc libc6-dev"
charts="gnuplot-nox fonts-dejavu-core"
tests="$build $charts libcmocka-dev nodejs python3 python3-venv pkg-config"
modules=
clang="clang libomp-dev libclang-rt-dev"
case ${1:-} in
build) packages="$build $charts" target=all ;;
demo) packages="$build $charts" target=demo ;;
test) packages=$tests modules="numpy gymnasium pandas" target=test ;;
fuzz) packages="$build $clang" target=fuzz ;;
cluster)
    packages="$tests slurmctld slurmd slurm-client munge parallel iproute2" target=test-cluster
    ;;
checks)
    packages="$tests $clang clang-format clang-tidy shellcheck flake8 eslint chromium man-db
        git python3-pip qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross" target=
    modules="numpy gymnasium pandas mypy hatchling minari moviepy"
    ;;
*)
    cat >&2 <<USAGE
usage: scripts/setup.sh JOB
  build    build build/tilesim, with gnuplot for its charts
  demo     build, sweep, and draw charts into out/
  test     build and run the tests
  fuzz     build and run the fuzzers
  cluster  test the Slurm and GNU parallel recipes (as root)
  checks   only install what .ci/run needs
USAGE
    exit 2
    ;;
esac

has() {
    command -v "$1" >/dev/null
}

has_header() {
    echo "#include <$1>" | ${CC:-cc} -E - >/dev/null 2>&1
}

# What is there counts, however it was installed.
is_present() {
    case $1 in
    gcc) has "${CC:-cc}" ;;
    libc6-dev) has_header stdio.h ;;
    libcmocka-dev) has_header cmocka.h ;;
    nodejs) has node ;;
    python3-venv) python3 -c 'import ensurepip' 2>/dev/null ;;
    gnuplot-nox) has gnuplot ;;
    fonts-dejavu-core) has gnuplot ;;
    *) has "$1" || dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    esac
}

set --
for package in $packages; do
    is_present "$package" || set -- "$@" "$package"
done

if [ $# -gt 0 ]; then
    sudo=
    [ "$(id -u)" -eq 0 ] || sudo=sudo
    if ! has apt-get || ! has "${sudo:-id}"; then
        echo "setup.sh: install these packages (by their Debian names) and run me again: $*" >&2
        exit 1
    fi
    echo "setup.sh: installing with apt-get: $*"
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "$@" \
        >/dev/null
fi

# Python's packages go into a virtual environment, which make then uses.
python=build/venv/bin/python
# shellcheck disable=SC2086 # $modules is a list
if [ -n "$modules" ] && ! $python -c "import $(echo $modules | tr ' ' ,)" 2>/dev/null; then
    echo "setup.sh: installing with pip, into build/venv: $modules"
    $python -c 'import pip' 2>/dev/null || python3 -m venv --clear build/venv
    # shellcheck disable=SC2046 # a list again
    $python -m pip install --quiet --disable-pip-version-check \
        $(echo $modules | sed 's/minari/&[create,hdf5]/')
fi

[ -z "$target" ] || exec make "$target"
