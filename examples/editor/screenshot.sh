#!/usr/bin/env bash
# Retakes the README's picture. Run it on a screen of its own, as docs/editor.md shows.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
coproc EDITOR { exec "$root/build/default/examples/editor/editor" --log; }
trap 'kill $EDITOR_PID' EXIT

# Waits until the editor has settled with this in its log.
await() {
    local line
    while read -r line <&"${EDITOR[0]}"; do
        [[ $line != *"$1 "* ]] || return 0
    done
    return 1
}

# hold X,Y...: presses the button at the first point, and moves through the rest.
hold() {
    local point moves=()
    for point; do moves+=(mousemove "${point%,*}" "${point#*,}"); done
    xdotool "${moves[@]:0:3}" mousedown 1 "${moves[@]:3}"
}

inputs=0
key() { xdotool key "$1" && await "inputs=$((++inputs))"; }
drag() { hold "$@" && xdotool mouseup 1 && await "inputs=$((++inputs))"; }

# loop X Y WIDTH HEIGHT DEGREES WOBBLE: points along an uneven ellipse.
loop() {
    awk -v x="$1" -v y="$2" -v w="$3" -v h="$4" -v end="$5" -v wobble="$6" 'BEGIN {
        for (d = 0; d <= end; d += 1000 / w) {
            a = d / 57.3; r = 1 + wobble * sin(3 * a + 1)
            printf "%d,%d ", x + w * r * cos(a), y + h * r * sin(a) - w * cos(a) / 5
        }
    }'
}

await inputs=0
key s
# In the orthographic view: two peaks.
for _ in 1 2 3 4; do drag 1035,225 1055,215 1075,228 1055,232 1050,222 1058,222; done
for _ in 1 2; do drag 1095,235 1110,240 1100,250 1100,238; done

key c
key l
drag 480,245
xdotool keydown shift
drag 330,310
read -ra lasso <<<"$(loop 268 215 135 60 350 0.07)"
hold "${lasso[@]}"
await "cursor=${lasso[-1]}"
import -window root png:- | pngquant --speed 1 - >"$root/docs/images/editor.png"
