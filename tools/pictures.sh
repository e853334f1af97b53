#!/bin/sh
# Draws docs/pictures/ with the programs in BIN_DIR. With --check it changes nothing, and fails if a
# picture there is missing or differs from what would be drawn.
set -eu

check=false
if [ "${1-}" = --check ]; then check=true; shift; fi
if [ $# -ne 1 ] || [ ! -x "$1/rigor" ] || [ ! -x "$1/rigor-sample" ]; then
  echo "usage: $0 [--check] BIN_DIR, the folder that holds rigor and rigor-sample" >&2
  exit 2
fi
bin=$(cd "$1" && pwd)
pictures=$(cd "$(dirname "$0")/.." && pwd)/docs/pictures
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

draw() {
  name=$1
  shift
  "$bin/rigor" draw "$@" -o "$name.svg" >/dev/null
}

# Its pixels depend on the browser and the fonts, so --check leaves it alone.
photograph_report() {
  "$bin/rigor" check arm.glb --html report.html >/dev/null || [ $? = 1 ]
  chromium --headless --no-sandbox --enable-unsafe-swiftshader --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --hide-scrollbars \
    --user-data-dir="$work/profile" --window-size=1180,760 --virtual-time-budget=20000 \
    --screenshot="$pictures/report.png" "file://$work/report.html" 2>/dev/null
}

child="scale 1.3,1 rotate 50 translate 5,-1"
parent="scale 1.6,0.8 rotate 15 translate 5.5,-1"

"$bin/rigor-sample" arm.glb
draw arm pose arm.glb --clip stretch --time 1
draw transform transform "scale 1.6,1 rotate 30 translate 6,2"
draw shear transform "rotate 35 translate 5,1.5 scale 1.6,1"
draw transform-3d transform "scale 1.5,1,1 rotate -50 about x translate 6,3,-2"
draw classic product "$child" "$parent" --rule classic
draw softimage product "$child" "$parent" --rule softimage
draw four-rules product "rotate 40 translate 5,-1" "scale 1.6,-0.9 rotate 15 translate 5.5,-1"
draw way-back product "rotate 50 translate 5,-1.5,0" \
  "scale 1.5,0.9,1 rotate 20 about y rotate -40 about x" --back
draw table table
draw inverse inverse
draw interpolate interpolate
"$bin/rigor-retarget-picture" >retargeting.svg

if ! $check; then
  mkdir -p "$pictures"
  cp ./*.svg "$pictures"
  if command -v chromium >/dev/null; then photograph_report; fi
  echo "Wrote $pictures"
  exit
fi
status=0
for picture in *.svg; do
  if ! cmp -s "$picture" "$pictures/$picture"; then
    echo "docs/pictures/$picture is stale: run ./dev pictures" >&2
    status=1
  fi
done
exit $status
