// Turns the events of a trace into lanes. It knows nothing of the page.
/* exported lanesOf */
"use strict";

/** @typedef {{at_us: number, event: string} & Record<string, any>} TraceEvent */
/** @typedef {{path: string, before?: any, after?: any}} Difference */
/** @typedef {{at: number, title: string, by?: string, text?: string, warn?: boolean, differences?: Difference[]}} Mark */
/** @typedef {{from: number, to: number, text: string, tone: string}} Span */
/** @typedef {{name: string, rank: number, marks: Mark[], spans: Span[], samples: TraceEvent[], object?: any}} Lane */

const ORDER = ["steps", "fault", "load", "fleetautoscaler", "fleet", "gameserverset", "gameserver", "service",
  "endpointslice", "proxy", "node", "pod"];
/** @type {Record<string, string>} */
const TONES = {Ready: "ready", Running: "ready", Reserved: "reserved", Allocated: "allocated", Shutdown: "ending",
  Succeeded: "ending", Unhealthy: "broken", Error: "broken", Failed: "broken"};

/** @type {(kind: string, object: any) => [string, string]} A few words on an object, and their tone. */
function stateOf(kind, object) {
  const status = object?.status ?? {};
  if (object?.metadata?.deletionTimestamp) return ["deleting", "ending"];
  if (kind === "gameserver" || kind === "pod") {
    const state = String(status.state ?? status.phase ?? "");
    return [state, Object.hasOwn(TONES, state) ? TONES[state] : "starting"];
  }
  if (kind === "fleet" || kind === "gameserverset" || kind === "deployment") {
    const allocated = status.allocatedReplicas ? `, ${status.allocatedReplicas} allocated` : "";
    return [`${status.readyReplicas ?? 0} of ${object.spec?.replicas ?? 0} ready${allocated}`, "plain"];
  }
  if (kind === "endpointslice") {
    const ready = (object.endpoints ?? []).filter((/** @type {any} */ host) => host.conditions?.ready !== false).length;
    return [`${ready} ready`, ready ? "ready" : "broken"];
  }
  if (kind === "lease") return [object.spec?.holderIdentity ?? "", "plain"];
  const down = kind === "node" && status.conditions?.some((/** @type {any} */ it) => it.type === "Ready" && it.status !== "True");
  return down ? ["NotReady", "broken"] : [object?.spec?.unschedulable ? "cordoned" : "", "plain"];
}

/** @type {(object: any, patch: {op: string, path: string, value?: any}[]) => Difference[]} Changes `object`. */
function applyPatch(object, patch) {
  return patch.map(({op, path, value}) => {
    const keys = path.split("/").slice(1).map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    const parent = keys.slice(0, -1).reduce((inner, key) => inner && Object.hasOwn(inner, key) ? inner[key] : undefined, object) ?? {};
    const key = keys.at(-1) ?? "";
    const before = op === "add" ? undefined : structuredClone(parent[key]);
    if (Array.isArray(parent) && op !== "replace") {
      const index = key === "-" ? parent.length : Number(key);
      op === "add" ? parent.splice(index, 0, structuredClone(value)) : parent.splice(index, 1);
    } else if (op === "remove") {
      delete parent[key];
    } else {
      Object.defineProperty(parent, key, {value: structuredClone(value), writable: true, enumerable: true, configurable: true});
    }
    return {path: keys.join("."), before, after: value};
  }).filter(({path}) => path !== "metadata.resourceVersion");
}

/** @type {(lane: Lane, event: TraceEvent, at: number) => void} */
function addWrite(lane, event, at) {
  let differences = [];
  if (event.diff) {
    differences = applyPatch(lane.object, event.diff);
  } else {
    differences = [{path: "", before: lane.object, after: event.object}];
    lane.object = structuredClone(event.object);
  }
  lane.marks.push({at, title: `${event.verb} ${lane.name}`, by: event.user, differences});

  const [text, tone] = event.verb === "delete" ? [] : stateOf(event.kind, lane.object);
  const open = lane.spans.at(-1)?.to === Infinity ? lane.spans.at(-1) : undefined;
  if (open && open.text === text) return;
  if (open) open.to = at;
  if (tone) lane.spans.push({from: at, to: Infinity, text: text ?? "", tone});
}

/** @type {(events: TraceEvent[]) => Lane[]} */
function lanesOf(events) {
  /** @type {Map<string, Lane>} */
  const lanes = new Map();
  /** @type {(kind: string, name?: string) => Lane} */
  const laneOf = (kind, name = "") => {
    const label = `${kind} ${name.replace(/^default\//, "")}`.trim();
    const rank = ORDER.includes(kind) ? ORDER.indexOf(kind) : ORDER.length;
    const lane = lanes.get(label) ?? {name: label, rank, marks: [], spans: [], samples: []};
    lanes.set(label, lane);
    return lane;
  };

  for (const event of events) {
    const at = Math.max(event.at_us, 0);
    if (event.event === "write" && event.kind === "event") {
      if (!event.object) continue;
      const {reason, message, type, involvedObject} = event.object;
      laneOf("events").marks.push({at, title: `${reason}: ${involvedObject?.name}`, by: event.user, text: message, warn: type === "Warning"});
    } else if (event.event === "write") {
      // What the cluster starts with is no part of the story.
      if (event.at_us >= 0 || event.kind === "lease") addWrite(laneOf(event.kind, event.name), event, at);
    } else if (event.event === "fault") {
      const lane = laneOf("fault", event.fault.replace(/^end of /, ""));
      const open = lane.spans.find((span) => span.to === Infinity);
      if (event.fault.startsWith("end of ") && open) open.to = at;
      else lane.spans.push({from: at, to: Infinity, text: "", tone: "fault"});
      lane.marks.push({at, title: event.fault});
    } else if (event.event === "push") {
      const text = [event.rejected, ...event.resources, ...(event.removed ?? []).map((/** @type {string} */ name) => `removed ${name}`)];
      laneOf("proxy", event.proxy.replace("proxy/", "")).marks.push(
        {at, title: `push of ${event.type}, version ${event.version}`, text: text.filter(Boolean).join("\n"), warn: Boolean(event.rejected)});
    } else if (event.event === "step") {
      laneOf("steps").marks.push({at, title: `line ${event.line}: ${event.step}`});
    } else if (event.event === "miss") {
      laneOf("steps").marks.push({at, title: `line ${event.line} is missed`, text: event.message, warn: true});
    } else if (event.event === "guess") {
      laneOf("steps").marks.push({at, title: "a guess", text: event.guess});
    } else if (event.event === "load") {
      laneOf("load", `at line ${event.line}`).samples.push(event);
    } else if (event.event === "log" && (event.level === "warning" || event.level === "error")) {
      laneOf("warnings").marks.push({at, title: event.level, by: event.process, text: event.message, warn: true});
    }
  }
  return [...lanes.values()].sort((one, other) => one.rank - other.rank);
}
