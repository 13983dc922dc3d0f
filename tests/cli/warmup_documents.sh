#!/bin/bash
# kiln-warmup report: the page in Chromium, the LaTeX in pdflatex, and names that must stay text in all.
# shellcheck source=tests/cli/fixtures/warmup/common.sh
source "$(dirname "$0")/fixtures/warmup/common.sh"

"$ROOT/tools/install-packages" chromium texlive-latex-base poppler-utils
# shellcheck disable=SC2016
name='=1+1 </script><b>&"a,b" \input{x}_50% #$^~[é]|日本'
cp -r "$FIXTURES/results-v1" results
cp -r results/runs/0 results/runs/1
jq --arg name "$name" '.benchmark = $name | .vm = "[*" + $name' results/runs/0/run.json >results/runs/1/run.json
run 0 "$WARMUP" report results "$FIXTURES/rebench.data" -o out
cd out

same "$(cells summary.csv benchmark | grep -cxF "'$name")" 1
run 0 "$WARMUP" report iterations.csv -f none
grep -qF "  $name  " "$scratch/stdout" || fail "the name did not come back from CSV"

for figure in figures/*.svg; do
    python3 -c 'import sys, xml.dom.minidom; xml.dom.minidom.parse(sys.argv[1])' "$figure"
done
pdftotext figures/Sort-on-one-runs.pdf - >"$scratch/stdout"
expect stdout 'kiln, run 1: flat'
run 0 pdflatex -interaction=nonstopmode -halt-on-error -no-shell-escape report.tex
pdftotext -layout report.pdf - >"$scratch/stdout"
expect stdout '=1\+1 </script><b>&"a,b" .input\{x\}.50% #\$.*\[U\+65E5\].* on one: the median'
expect stdout 'Sort 10 +hotspot +too short'

# The page, with a script after its own that clicks as a user would, and leaves what it sees in the title.
! grep -Eq '(src|href)="(http|file|/|\.)' index.html || fail "the page is not self-contained"
cat index.html - >driven.html <<'HTML'
<script>
const section = [...document.querySelectorAll("section")]
    .find(each => each.querySelector("h2").textContent === "Sort on one");
const svg = section.querySelector("svg"), shown = () => section.querySelector(".detail").innerText.replace(/\s+/g, " ");
const seen = {first: shown()}, box = svg.getBoundingClientRect();
const point = (type, share) => svg.dispatchEvent(new PointerEvent(type, {clientX: box.left + share * box.width}));
point("pointerdown", 0.72), point("pointerup", 0.72);
seen.clicked = shown();
seen.lanes = ["compile", "deoptimization", "collection"]
    .map(kind => svg.querySelector("." + kind).getAttribute("d").split("z").length - 1);
point("pointerdown", 0.2), point("pointerup", 0.4);
seen.zoomed = svg.querySelector(".times").getAttribute("d").split("L").length;
seen.headings = [...document.querySelectorAll("section h2")].map(heading => heading.textContent);
onload = () => {
    seen.broken = [...document.images].filter(image => !image.naturalWidth).length;
    document.title = "seen " + encodeURIComponent(JSON.stringify(seen));
};
</script>
HTML
options=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --user-data-dir="$scratch/profile" --window-size="1100,900")
((EUID)) || options+=(--no-sandbox)
run 0 chromium "${options[@]}" --dump-dom "file://$PWD/driven.html"
sed -n 's|^<title>seen \(.*\)</title>|\1|p' "$scratch/stdout" |
    python3 -c 'import sys, urllib.parse; print(urllib.parse.unquote(sys.stdin.read()))' >seen.json
same "$(jq -r .first seen.json)" 'Iteration 3: 9 ms · began 13 ms after launch · CPU 8.9 ms · 31 minor faults '\
'· 0 major faults · 1.02 kB allocated · GC 8 ms · compiling 0 ms Events: collection × 1. '\
'at took kind what 499 µs 8 ms collection Full </script><img src=x onerror="document.title=1">'
[[ $(jq -r .clicked seen.json) == 'Iteration 4: 1.1 ms'*'deoptimization null_check at bci 3' ]] ||
    fail "after a click: $(cat seen.json)"
same "$(jq -c '[.lanes, .zoomed, .broken]' seen.json)" '[[1,1,1],2,0]'
same "$(jq -r '.headings[]' seen.json | grep -cxF "$name on one")" 1
