// Draws a run. Text from a user is inserted only through textContent, never as HTML.
/* global drawCharts, lanesOf */

/** @typedef {{file: string, name: string, seed: number, passed: boolean, line: number, at_us: number, message: string,
 *   summary: string, series: Series | null, notes: string}} RunSummary */
/** @type {{about: RunSummary, events: TraceEvent[]}[]} */
const runs = JSON.parse(document.getElementById("data")?.textContent ?? "[]");
const MAX_LANES = 400;

/** @type {(id: string) => any} */
const byId = (id) => document.getElementById(id);

/** @type {(parent: Element, tag: string, className?: string, text?: string) => HTMLElement} */
function appendElement(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.className = className;
  element.textContent = text;
  return element;
}

/** @type {(us: number) => string} */
function formatTime(us) {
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
  appendElement(panel, "h2", "", mark.title);
  appendElement(panel, "p", "faint", `at ${formatTime(mark.at)}${mark.by ? `, by ${mark.by}` : ""}`);
  if (mark.text) appendElement(panel, "pre", "", mark.text);
  for (const {path, before, after} of mark.differences ?? []) {
    appendElement(panel, "pre", "path", path);
    if (before !== undefined) appendElement(panel, "pre", "old", JSON.stringify(before, null, 1).replace(/^/gm, "- "));
    if (after !== undefined) appendElement(panel, "pre", "new", JSON.stringify(after, null, 1).replace(/^/gm, "+ "));
  }
}

/** @type {(sheet: Element, end: number, zoom: number) => void} */
function drawAxis(sheet, end, zoom) {
  const row = appendElement(sheet, "div", "lane axis");
  appendElement(row, "div", "label");
  const track = appendElement(row, "div", "track");
  const steps = [1e3, 1e4, 1e5, 5e5, 1e6, 2e6, 5e6, 1e7, 3e7, 6e7, 3e8, 6e8, 18e8, 36e8, 216e8];
  const step = steps.find((us) => end / us <= 12 * zoom) ?? Math.ceil(end / 12 / 864e8) * 864e8;
  for (let at = 0; at < end * (1 - 0.03 / zoom); at += step) appendElement(track, "div", "tick", formatTime(at)).style.left = `${at / end * 100}%`;
}

/** @type {Lane[]} */
let lanes = [];
/** @type {Map<Mark, Element>} */
const buttons = new Map();

function draw() {
  const {about, events} = runs[byId("runs").selectedIndex];
  const last = events.at(-1)?.at_us ?? 0;
  // A passing run ends with a long wait for the cluster to settle and a restart, hidden by default.
  const lastActivity = events.findLast((event) => event.event === "step" || event.event === "usage" ||
    (event.event === "write" && event.kind !== "lease"))?.at_us ?? last;
  const end = Math.max(about.passed && !byId("whole").checked ? Math.min(last, lastActivity * 1.05 + 2e5) : last, 1e3);
  const percent = (/** @type {number} */ us) => `${Math.min(us, end) / end * 100}%`;
  const zoom = 2 ** Number(byId("zoom").value);

  const timeline = byId("timeline");
  const centre = (timeline.scrollLeft + timeline.clientWidth / 2) / timeline.scrollWidth;
  const sheet = document.createElement("div");
  sheet.className = "sheet";
  sheet.style.width = `${zoom * 100}%`;
  drawAxis(sheet, end, zoom);
  buttons.clear();
  const filter = byId("filter").value.trim();
  // Faults on many nodes at once share one mark.
  const faults = new Map(lanes.flatMap(({spans}) => spans).filter(({tone}) => tone === "fault").map((span) => [span.from, span]));
  if (about.series && !filter) drawCharts(sheet, about.series, [...faults.values()], end);

  const visibleLanes = lanes.filter((lane) => lane.name.includes(filter) && lane.marks[0].at <= end);
  for (const lane of visibleLanes.slice(0, MAX_LANES)) {
    const row = appendElement(sheet, "div", "lane");
    const label = appendElement(row, "div", "label", lane.name);
    label.title = lane.name;
    const track = appendElement(row, "div", "track");
    for (const span of lane.spans.filter(({from}) => from <= end)) {
      const bar = appendElement(track, "div", "span", span.text);
      bar.title = span.text;
      bar.dataset.tone = span.tone;
      Object.assign(bar.style, {left: percent(span.from), width: percent(Math.min(span.to, end) - span.from)});
    }
    for (const mark of lane.marks.filter(({at}) => at <= end)) {
      const button = appendElement(track, "button", mark.warn ? "mark warn" : "mark");
      button.title = `${formatTime(mark.at)} ${mark.title}`;
      button.style.left = percent(mark.at);
      button.onclick = () => showDetail(mark, button);
      buttons.set(mark, button);
    }
  }
  for (const track of about.passed ? [] : sheet.querySelectorAll(".lane:not(.axis) .track")) appendElement(track, "div", "moment").style.left = percent(about.at_us);
  if (visibleLanes.length > MAX_LANES) appendElement(sheet, "p", "label faint", `${visibleLanes.length - MAX_LANES} more lanes; filter to see them`);
  timeline.replaceChildren(sheet);
  timeline.scrollLeft = centre * timeline.scrollWidth - timeline.clientWidth / 2;
}

function showRun() {
  const {about, events} = runs[byId("runs").selectedIndex];
  document.body.classList.toggle("failed", !about.passed);
  const title = about.name || about.file;
  byId("title").textContent = title;
  document.title = title;
  byId("verdict").textContent = about.passed ? "passed" : "failed";
  byId("place").textContent = about.passed ? `${about.file}, seed ${about.seed}` : `${about.file}:${about.line}, seed ${about.seed}, at ${formatTime(about.at_us)}`;
  byId("message").textContent = about.message;
  byId("summary").textContent = about.summary;
  byId("notes").hidden = !about.notes;
  byId("notes").lastChild.textContent = about.notes;
  byId("whole").parentElement.hidden = !about.passed;
  lanes = lanesOf(events);
  draw();

  // An invariant breaks at a write or a push, so show that mark first.
  const failingMark = about.passed ? undefined : [...buttons.keys()].findLast((mark) => mark.at === about.at_us);
  if (failingMark) return showDetail(failingMark, buttons.get(failingMark));
  byId("detail").replaceChildren();
  appendElement(byId("detail"), "p", "faint", "Click a mark to see what changed.");
}

for (const tone of ["starting", "ready", "reserved", "allocated", "broken", "ending", "fault"]) appendElement(byId("legend"), "span", "", tone).dataset.tone = tone;
for (const {about} of runs) appendElement(byId("runs"), "option", "", `${about.passed ? "ok" : "FAIL"} ${about.file}, seed ${about.seed}`);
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
