// Draws one run in each .runs element, from what page_data.c wrote. Text enters the page only as text nodes.
"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const WIDTH = 940, LEFT = 104, RIGHT = 925, TOP = 8, BOTTOM = 200, LANE = 16, LOG_X_BEYOND = 200;
const LANES = ["compile", "deoptimization", "collection"];

function add(parent, tag, attributes = {}, text = "") {
    const isSvg = tag === "svg" || parent instanceof SVGElement;
    const child = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
    Object.entries(attributes).forEach(([name, value]) => child.setAttribute(name, value));
    child.textContent = text;
    return parent.appendChild(child);
}

function inUnits(value, units, digits = 3) {
    let unit = 0;
    for (; Math.abs(value) >= 1000 && unit < units.length - 1; unit++) value /= 1000;
    return `${Number(value.toPrecision(digits))} ${units[unit]}`;
}
const duration = (ns, digits) => inUnits(ns, ["ns", "µs", "ms", "s"], digits);
const FIGURES = {
    start_ns: ns => `began ${duration(ns)} after launch`,
    cpu_ns: ns => `CPU ${duration(ns)}`,
    minor_faults: count => `${count} minor faults`,
    major_faults: count => `${count} major faults`,
    allocated_bytes: bytes => `${inUnits(bytes, ["B", "kB", "MB", "GB"])} allocated`,
    gc_ms: ms => `GC ${ms} ms`,
    compile_ms: ms => `compiling ${ms} ms`,
};

function axis(low, high, from, to, isLog) {
    const scale = isLog ? Math.log : value => value, unscale = isLog ? Math.exp : value => value;
    const span = scale(high) - scale(low);
    return {
        at: value =>
            +(from + (to - from) * (scale(Math.min(Math.max(value, low), high)) - scale(low)) / span).toFixed(1),
        valueAt: position => unscale(scale(low) + span * (position - from) / (to - from)),
        ticks(most, leastStep) {
            const ticks = [], decades = Math.log10(high / low);
            if (isLog && decades >= 1) {
                for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; power++)
                    ticks.push(...(decades * 3 <= most ? [1, 2, 5] : [1]).map(digit => digit * 10 ** power));
                return ticks.filter(tick => tick >= low && tick <= high);
            }
            const least = Math.max((high - low) / most, leastStep), base = 10 ** Math.floor(Math.log10(least));
            const step = base * [1, 2, 5, 10].find(digit => digit * base >= least);
            for (let i = Math.ceil(low / step); i * step <= high; i++) ticks.push(i * step);
            return ticks;
        },
    };
}

// The count of one kind of event in each iteration.
function laneOf(run, kind) {
    const pairs = run.lanes[data.kinds.indexOf(kind)], counts = new Int32Array(run.times.length);
    for (let i = 0; i < pairs.length; i += 2) counts.fill(pairs[i + 1], pairs[i], pairs[i + 2]);
    return counts;
}

class Panel {
    constructor(parent, runs) {
        const controls = add(parent, "div", {class: "controls"});
        const choice = add(controls, "select", {"aria-label": "run"});
        runs.forEach(
            run => add(choice, "option", {}, `run ${run.number}: ${run.shape}${run.median ? " (the median)" : ""}`));
        choice.selectedIndex = runs.findIndex(run => run.median);
        choice.onchange = () => this.show(runs[choice.selectedIndex]);
        this.number = add(add(controls, "label", {}, "iteration "), "input", {type: "number", min: 1});
        this.number.onchange = () => this.select(this.number.value - 1);
        this.logX = add(add(controls, "label", {}, "logarithmic "), "input", {type: "checkbox"});
        this.logX.checked = runs[0].times.length > LOG_X_BEYOND;
        this.logX.onchange = () => this.draw();
        add(controls, "span", {class: "hint"},
            "Click an iteration for its events. Drag to zoom in; double-click to zoom out.");
        this.svg = add(parent, "svg", {role: "img", "aria-label": "time of each iteration"});
        this.svg.onpointerdown = event => this.pressed = this.positionOf(event);
        this.svg.onpointerup = event => this.release(this.positionOf(event));
        this.svg.ondblclick = () => this.zoom(0, this.times.length);
        this.slowest = add(parent, "div", {class: "slowest"});
        this.detail = add(parent, "div", {class: "detail", "aria-live": "polite"});
        this.show(runs[choice.selectedIndex]);
    }

    show(run) {
        this.run = run;
        this.times = run.times.map(time => time * run.unit);
        this.lanes = Object.fromEntries(data.kinds.map(kind => [kind, laneOf(run, kind)]));
        const slowest = (iterations, count) => iterations.sort((a, b) => this.times[b] - this.times[a]).slice(0, count);
        const offered = new Set([...slowest([...this.times.keys()], 3), ...slowest([...run.outliers], 5)]);
        this.slowest.textContent = "Slowest, and worst outliers:";
        for (const i of offered)
            add(this.slowest, "button", {}, `#${i + 1} ${duration(this.times[i])}`).onclick = () => this.select(i);
        this.zoom(0, this.times.length);
        this.select([...offered][0]);
    }

    positionOf(event) {
        const box = this.svg.getBoundingClientRect();
        return (event.clientX - box.left) * WIDTH / box.width;
    }

    iterationAt(position) {
        return Math.min(Math.max(Math.round(this.x.valueAt(position)) - 1, this.first), this.end - 1);
    }

    // A click takes the slowest iteration near it, since a spike may be narrower than a pixel.
    release(position) {
        const pressed = this.pressed ?? position, isClick = Math.abs(position - pressed) < 6, slack = isClick ? 3 : 0;
        const first = this.iterationAt(Math.min(position, pressed) - slack),
              last = this.iterationAt(Math.max(position, pressed) + slack);
        this.pressed = undefined;
        if (!isClick) return this.zoom(first, last + 1);
        let slowest = first;
        for (let i = first; i <= last; i++)
            if (this.times[i] > this.times[slowest]) slowest = i;
        this.select(slowest);
    }

    zoom(first, end) {
        Object.assign(this, {first, end});
        this.draw();
    }

    draw() {
        const {svg, run, first, end, times} = this, visible = times.slice(first, end);
        const low = visible.reduce((a, b) => Math.min(a, b)), high = visible.reduce((a, b) => Math.max(a, b)),
              isLog = low > 0 && high > 4 * low;
        const room = Math.max((high - low) * 0.05, high * 0.01, 1e-9);
        const x = this.x = axis(first + (this.logX.checked ? 0.85 : 0.5), end + 0.5, LEFT, RIGHT, this.logX.checked);
        const y = isLog ? axis(low / 1.15, high * 1.15, BOTTOM, TOP, true) :
                          axis(Math.max(low - room, 0), high + room, BOTTOM, TOP, false);
        const path = (name, steps) => add(svg, "path", {class: name, d: steps.join("")});
        this.floor = BOTTOM + (run.logged ? 6 + LANES.length * LANE : 0);
        svg.replaceChildren();
        svg.setAttribute("viewBox", `0 0 ${WIDTH} ${this.floor + 22}`);

        if (run.steady < end) {
            add(svg, "rect", {
                class: "steady",
                x: x.at(run.steady + 0.5),
                y: TOP,
                width: RIGHT - x.at(run.steady + 0.5),
                height: BOTTOM - TOP
            });
            add(svg, "text", {x: RIGHT - 4, y: TOP + 13, "text-anchor": "end", fill: "#3c7a3c"}, "steady");
        }
        for (const tick of y.ticks(8, 0)) {
            path("grid", [`M${LEFT} ${y.at(tick)}H${RIGHT}`]);
            add(svg, "text", {x: LEFT - 6, y: y.at(tick) + 4, "text-anchor": "end"}, duration(tick, 5));
        }
        for (const tick of x.ticks(12, 1)) {
            path("grid", [`M${x.at(tick)} ${TOP}V${this.floor}`]);
            add(svg, "text", {x: x.at(tick), y: this.floor + 15, "text-anchor": "middle"}, tick);
        }
        path("times", visible.map((time, i) => `${i ? "L" : "M"}${x.at(first + i + 1)} ${y.at(time)}`));
        path(
            "segments",
            run.segments.filter(([start, stop]) => stop > first && start < end)
                .map(([start, stop, mean]) => `M${x.at(start + 0.5)} ${y.at(mean)}H${x.at(stop + 0.5)}`));
        path(
            "outliers",
            run.outliers.filter(i => i >= first && i < end).map(i => `M${x.at(i + 1)} ${y.at(times[i])}h0`));
        if (run.logged) LANES.forEach((kind, lane) => this.drawLane(kind, BOTTOM + 6 + (lane + 1) * LANE));
        this.cursor = path("cursor", []);
        this.moveCursor();
    }

    drawLane(kind, bottom) {
        const counts = this.lanes[kind], busiest = counts.reduce((a, b) => Math.max(a, b)), bars = [];
        for (let i = this.first; i < this.end; i++) {
            const left = this.x.at(i + 0.5), width = Math.max(this.x.at(i + 1.5) - left, 1.2).toFixed(1);
            if (counts[i])
                bars.push(`M${left} ${bottom}v-${(4 + (LANE - 6) * Math.sqrt(counts[i] / busiest)).toFixed(1)}h${
                    width}V${bottom}z`);
        }
        add(this.svg, "path", {class: "grid", d: `M${LEFT} ${bottom}H${RIGHT}`});
        add(this.svg, "path", {class: kind, d: bars.join("")});
        add(this.svg, "text", {x: LEFT - 6, y: bottom - 3, "text-anchor": "end", fill: "#5c5c5c"}, `${kind}s`);
    }

    moveCursor() {
        const isVisible = this.selected >= this.first && this.selected < this.end;
        this.cursor.setAttribute("d", isVisible ? `M${this.x.at(this.selected + 1)} ${TOP}V${this.floor}` : "");
    }

    select(wanted) {
        const i = this.selected = Math.min(Math.max(Math.round(wanted) || 0, 0), this.times.length - 1),
              detail = this.run.details[i];
        this.number.value = i + 1;
        this.moveCursor();
        const figures =
            data.columns.flatMap((name, c) => FIGURES[name] && detail?.[c] != null ? [FIGURES[name](detail[c])] : []);
        this.detail.replaceChildren();
        const line = add(this.detail, "p");
        add(line, "b", {},
            `Iteration ${i + 1}: ${duration(this.times[i])}${this.run.outliers.includes(i) ? ", an outlier" : ""}`);
        line.append(figures.map(figure => ` · ${figure}`).join(""));
        if (this.run.logged) this.listEvents(i, detail?.at(-1) ?? []);
    }

    listEvents(i, events) {
        const total = data.kinds.reduce((sum, kind) => sum + this.lanes[kind][i], 0);
        const counts = data.kinds.filter(kind => this.lanes[kind][i]).map(kind => `${kind} × ${this.lanes[kind][i]}`);
        const rest = total > events.length ?
            ` To keep this page small, ${total - events.length} are only in ${this.run.folder}/events.tsv.` :
            "";
        add(this.detail, "p", {},
            total ? `Events: ${counts.join(", ")}.${rest}` : "The VM logged no event in this iteration.");
        if (!events.length) return;
        const table = add(add(this.detail, "div", {class: "events", tabindex: 0}), "table");
        const addRow = (tag, cells) => {
            const row = add(table, "tr");
            cells.forEach((text, column) => add(row, tag, column < 2 ? {class: "number"} : {}, text));
        };
        addRow("th", ["at", "took", "kind", "what"]);
        for (const [at, took, kind, text] of events)
            addRow("td", [duration(at * 1000), took ? duration(took * 1000) : "", data.kinds[kind], data.texts[text]]);
    }
}

document.querySelectorAll(".runs").forEach((parent, i) => data.series[i].length && new Panel(parent, data.series[i]));
