# shellcheck shell=bash
# What the project's scripts share: installing tools, and running a list of checks. Source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
tools=$root/build/tools

# Installs those of the Debian packages that are missing, if it can. CMake fetches libraries that stay missing.
need() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package; do
        [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "dev: installing with apt: ${missing[*]}" >&2
    { "${as_root[@]}" apt-get update -qq || true; } >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "${missing[@]}" >&2 ||
        echo "dev: apt could not install them; going on without" >&2
}

# need_conda NAME PACKAGE...: installs the packages from conda-forge into $tools/NAME, unless they are there.
need_conda() {
    local prefix=$tools/$1 packages=${*:2}
    [[ ! -f $prefix/requested || $(<"$prefix/requested") != "$packages" ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "dev: $packages must come from conda-forge, which needs micromamba on the PATH" >&2
        return 1
    fi
    echo "dev: installing from conda-forge into $prefix: $packages" >&2
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "${@:2}" >&2
    echo "$packages" >"$prefix/requested"
}

need_glm_1() { need_conda glm glm=1.0; }

# Wine's own OpenGL renderer gives a wrong SV_PrimitiveID, so Direct3D goes through Vulkan.
need_wine() {
    need g++-mingw-w64-x86-64-posix wine wine64 xvfb xauth
    export WINEPREFIX=$root/build/wine-home WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
    export WINE_D3D_CONFIG=renderer=vulkan
    mkdir -p "$root/build"
    [[ -d $WINEPREFIX ]] || wine wineboot >&2
}

need_emscripten() {
    need_conda emscripten emscripten=4
    export PATH=$tools/emscripten/bin:$PATH
}

fail() {
    echo "$*" >&2
    exit 1
}

# Says what a check ran with, on its line of the report.
note() { echo "note: $*"; }

# run_checks "NAME..." [CHOSEN...]: runs the function check_NAME for each chosen name, or else for all, each in an empty
# folder outside the checkout. Prints a line for each, and fails if any did.
run_checks() {
    local all=$1 name log start status failures=0 logs=$root/build/logs
    shift
    # shellcheck disable=SC2086
    (($#)) || set -- $all
    for name; do
        [[ " $all " == *" $name "* ]] || fail "dev: there is no check '$name'. There are: $all"
    done
    mkdir -p "$logs"
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    for name; do
        log=$logs/$name.log start=$SECONDS
        # Not in an `if`, where bash would ignore -e all through the check.
        set +e
        (
            set -e
            cd "$(mktemp -d "$scratch/$name.XXX")"
            "check_$name"
        ) >"$log" 2>&1
        status=$?
        set -e
        if ((status == 0)); then
            printf 'ok      %-18s %4d s  %s\n' "$name" $((SECONDS - start)) "$(sed -n 's/^note: //p' "$log" | paste -sd ' ' -)"
        else
            printf 'FAILED  %-18s %4d s  %s\n' "$name" $((SECONDS - start)) "$log"
            tail -n 20 "$log" | sed 's/^/        /'
            failures=$((failures + 1))
        fi
    done
    ((failures == 0))
}
