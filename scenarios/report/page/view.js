// Draws a run. Whatever a user wrote reaches the page through textContent alone.
/* global lanesOf */

/** @typedef {{file: string, name: string, seed: number, passed: boolean, line: number, message: string, notes: string}} About */
/** @type {{about: About, events: TraceEvent[]}[]} */
const runs = JSON.parse(document.getElementById("data")?.textContent ?? "[]");
const MAX_LANES = 400;

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/** @type {(parent: Element, tag: string, className?: string, text?: string) => HTMLElement} */
function add(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

/** @type {(us: number) => string} */
function timeText(us) {
  const ms = Math.round(us / 1000);
  const parts = [[Math.floor(ms / 3600e3), "h"], [Math.floor(ms / 60e3) % 60, "m"], [ms % 60e3 / 1000, "s"]];
  return parts.filter(([count]) => count).map((part) => part.join("")).join("") || "0s";
}

/** @type {(mark: Mark, button?: Element) => void} */
function showDetail(mark, button) {
  document.querySelector(".chosen")?.classList.remove("chosen");
  button?.classList.add("chosen");
  const panel = byId("detail");
  panel.replaceChildren();
  add(panel, "h2", "", mark.title);
  add(panel, "p", "faint", `at ${timeText(mark.at)}${mark.by ? `, by ${mark.by}` : ""}`);
  if (mark.text) add(panel, "pre", "", mark.text);
  for (const {path, before, after} of mark.differences ?? []) {
    add(panel, "pre", "path", path);
    if (before !== undefined) add(panel, "pre", "old", JSON.stringify(before, null, 1).replace(/^/gm, "- "));
    if (after !== undefined) add(panel, "pre", "new", JSON.stringify(after, null, 1).replace(/^/gm, "+ "));
  }
}

/** @type {(label: Element, track: Element, samples: TraceEvent[], end: number) => void} */
function drawChart(label, track, samples, end) {
  const svg = track.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "svg"));
  svg.setAttribute("viewBox", "0 0 1000 100");
  svg.setAttribute("preserveAspectRatio", "none");
  const most = (/** @type {string} */ key) => samples.reduce((high, sample) => Math.max(high, sample[key]), 0);
  /** @type {[string, string, number][]} Refusals share the scale of the requests. */
  const series = [["idle", `idle Ready servers, up to ${most("idle")}`, most("idle")],
    ["asked", `asked, ${most("asked")} in all`, most("asked")], ["refused", `refused, ${most("refused")} in all`, most("asked")]];
  for (const [key, caption, top] of series) {
    const line = svg.appendChild(document.createElementNS(svg.namespaceURI, "polyline"));
    line.setAttribute("class", key);
    line.setAttribute("points", samples.map((sample) => `${sample.at_us / end * 1000},${100 - sample[key] / (top || 1) * 100}`).join(" "));
    add(label, "div", key, caption);
  }
}

/** @type {(sheet: Element, end: number, zoom: number) => void} */
function drawAxis(sheet, end, zoom) {
  const row = add(sheet, "div", "lane axis");
  add(row, "div", "label");
  const track = add(row, "div", "track");
  const steps = [1e3, 1e4, 1e5, 5e5, 1e6, 2e6, 5e6, 1e7, 3e7, 6e7, 3e8, 6e8, 18e8, 36e8, 216e8];
  const step = steps.find((us) => end / us <= 12 * zoom) ?? Math.ceil(end / 12 / 864e8) * 864e8;
  for (let at = 0; at < end * (1 - 0.03 / zoom); at += step) add(track, "div", "tick", timeText(at)).style.left = `${at / end * 100}%`;
}

/** @type {Lane[]} */
let lanes = [];
/** @type {Map<Mark, Element>} */
const buttons = new Map();

function draw() {
  const {about, events} = runs[byId("runs").selectedIndex];
  const last = events.at(-1)?.at_us ?? 0;
  // A run that passes ends with a long wait for quiet, and a restart.
  const busy = events.findLast((event) => event.event === "step" || event.event === "load" ||
    (event.event === "write" && event.kind !== "lease"))?.at_us ?? last;
  const end = Math.max(about.passed && !byId("whole").checked ? Math.min(last, busy * 1.05 + 2e5) : last, 1e3);
  const percent = (/** @type {number} */ us) => `${Math.min(us, end) / end * 100}%`;
  const zoom = 2 ** Number(byId("zoom").value);

  const timeline = byId("timeline");
  const centre = (timeline.scrollLeft + timeline.clientWidth / 2) / timeline.scrollWidth;
  const sheet = document.createElement("div");
  sheet.className = "sheet";
  sheet.style.width = `${zoom * 100}%`;
  drawAxis(sheet, end, zoom);
  buttons.clear();

  const wanted = lanes.filter((lane) => lane.name.includes(byId("filter").value.trim()) &&
    (lane.samples.length || lane.marks[0].at <= end));
  for (const lane of wanted.slice(0, MAX_LANES)) {
    const row = add(sheet, "div", lane.samples.length ? "lane chart" : "lane");
    const label = add(row, "div", "label", lane.name);
    label.title = lane.name;
    const track = add(row, "div", "track");
    if (lane.samples.length) drawChart(label, track, lane.samples, end);
    for (const span of lane.spans.filter(({from}) => from <= end)) {
      const bar = add(track, "div", "span", span.text);
      bar.title = span.text;
      bar.dataset.tone = span.tone;
      Object.assign(bar.style, {left: percent(span.from), width: percent(Math.min(span.to, end) - span.from)});
    }
    for (const mark of lane.marks.filter(({at}) => at <= end)) {
      const button = add(track, "button", mark.warn ? "mark warn" : "mark");
      button.title = `${timeText(mark.at)} ${mark.title}`;
      button.style.left = percent(mark.at);
      button.onclick = () => showDetail(mark, button);
      buttons.set(mark, button);
    }
    if (!about.passed) add(track, "div", "moment").style.left = percent(last);
  }
  if (wanted.length > MAX_LANES) add(sheet, "p", "label faint", `${wanted.length - MAX_LANES} more lanes; filter to see them`);
  timeline.replaceChildren(sheet);
  timeline.scrollLeft = centre * timeline.scrollWidth - timeline.clientWidth / 2;
}

function showRun() {
  const {about, events} = runs[byId("runs").selectedIndex];
  const last = events.at(-1)?.at_us ?? 0;
  document.body.classList.toggle("failed", !about.passed);
  document.title = byId("title").textContent = about.name || about.file;
  byId("verdict").textContent = about.passed ? "passed" : "failed";
  byId("place").textContent = about.passed ? `${about.file}, seed ${about.seed}` : `${about.file}:${about.line}, seed ${about.seed}, at ${timeText(last)}`;
  byId("message").textContent = about.message;
  byId("notes").hidden = !about.notes;
  byId("notes").lastChild.textContent = about.notes;
  byId("whole").parentElement.hidden = !about.passed;
  lanes = lanesOf(events);
  draw();

  // An invariant breaks at a write or a push, so that is what to see first.
  const culprit = about.passed ? undefined : [...buttons.keys()].findLast((mark) => mark.at === last);
  if (culprit) return showDetail(culprit, buttons.get(culprit));
  byId("detail").replaceChildren();
  add(byId("detail"), "p", "faint", "Click a mark to see what changed.");
}

for (const tone of ["starting", "ready", "reserved", "allocated", "broken", "ending", "fault"]) add(byId("legend"), "span", "", tone).dataset.tone = tone;
for (const {about} of runs) add(byId("runs"), "option", "", `${about.passed ? "ok" : "FAIL"} ${about.file}, seed ${about.seed}`);
byId("runs").hidden = runs.length < 2;
if (runs.length) {
  byId("runs").selectedIndex = Math.max(runs.findIndex(({about}) => !about.passed), 0);
  byId("runs").onchange = showRun;
  for (const id of ["filter", "zoom", "whole"]) byId(id).oninput = draw;
  showRun();
} else {
  byId("title").textContent = "There is no run to show.";
  byId("verdict").hidden = true;
}
