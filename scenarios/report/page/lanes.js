// Turns the events of a trace into lanes. It does not touch the DOM.
/* exported lanesOf */
"use strict";

/** @typedef {{at_us: number, event: string} & Record<string, any>} TraceEvent */
/** @typedef {{path: string, before?: any, after?: any}} Difference */
/** @typedef {{at: number, title: string, by?: string, text?: string, warn?: boolean, differences?: Difference[]}} Mark */
/** @typedef {{from: number, to: number, text: string, tone: string}} Span */
/** @typedef {{name: string, rank: number, marks: Mark[], spans: Span[], object?: any}} Lane */

const LANE_ORDER = ["steps", "fault", "fleetautoscaler", "fleet", "gameserverset", "gameserver", "service",
  "endpointslice", "proxy", "node", "pod"];
/** @type {Record<string, string>} */
const TONE_BY_STATE = {Ready: "ready", Running: "ready", Reserved: "reserved", Allocated: "allocated", Shutdown: "ending",
  Succeeded: "ending", Unhealthy: "broken", Error: "broken", Failed: "broken"};

/** @type {(kind: string, object: any) => [string, string]} A short text for an object's state, and its colour class (tone). */
function summarizeState(kind, object) {
  const status = object?.status ?? {};
  if (object?.metadata?.deletionTimestamp) return ["deleting", "ending"];
  if (kind === "gameserver" || kind === "pod") {
    const state = String(status.state ?? status.phase ?? "");
    return [state, Object.hasOwn(TONE_BY_STATE, state) ? TONE_BY_STATE[state] : "starting"];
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

/** @type {(object: any, patch: {op: string, path: string, value?: any}[]) => Difference[]} Modifies `object` in place. */
function applyPatch(object, patch) {
  return patch.map(({op, path, value}) => {
    const keys = path.split("/").slice(1).map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
    const parent = keys.slice(0, -1).reduce((inner, key) => inner && Object.hasOwn(inner, key) ? inner[key] : undefined, object) ?? {};
    const key = keys.at(-1) ?? "";
    const before = op === "add" ? undefined : structuredClone(parent[key]);
    if (Array.isArray(parent) && op !== "replace") {
      const index = key === "-" ? parent.length : Number(key);
      if (op === "add") parent.splice(index, 0, structuredClone(value));
      else parent.splice(index, 1);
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

  const [text, tone] = event.verb === "delete" ? [] : summarizeState(event.kind, lane.object);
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
  const getOrAddLane = (kind, name = "") => {
    const label = `${kind} ${name.replace(/^default\//, "")}`.trim();
    const rank = LANE_ORDER.includes(kind) ? LANE_ORDER.indexOf(kind) : LANE_ORDER.length;
    const lane = lanes.get(label) ?? {name: label, rank, marks: [], spans: []};
    lanes.set(label, lane);
    return lane;
  };

  for (const event of events) {
    const at = Math.max(event.at_us, 0);
    if (event.event === "write" && event.kind === "event") {
      if (!event.object) continue;
      const {reason, message, type, involvedObject} = event.object;
      getOrAddLane("events").marks.push({at, title: `${reason}: ${involvedObject?.name}`, by: event.user, text: message, warn: type === "Warning"});
    } else if (event.event === "write") {
      // The cluster's initial objects are not shown, except for Leases.
      if (event.at_us >= 0 || event.kind === "lease") addWrite(getOrAddLane(event.kind, event.name), event, at);
    } else if (event.event === "fault") {
      const lane = getOrAddLane("fault", event.fault.replace(/^end of /, ""));
      const open = lane.spans.find((span) => span.to === Infinity);
      if (event.fault.startsWith("end of ") && open) open.to = at;
      else lane.spans.push({from: at, to: Infinity, text: "", tone: "fault"});
      lane.marks.push({at, title: event.fault});
    } else if (event.event === "push") {
      const text = [event.rejected, ...event.resources, ...(event.removed ?? []).map((/** @type {string} */ name) => `removed ${name}`)];
      getOrAddLane("proxy", event.proxy.replace("proxy/", "")).marks.push(
        {at, title: `push of ${event.type}, version ${event.version}`, text: text.filter(Boolean).join("\n"), warn: Boolean(event.rejected)});
    } else if (event.event === "step") {
      getOrAddLane("steps").marks.push({at, title: `line ${event.line}: ${event.step}`});
    } else if (event.event === "miss") {
      getOrAddLane("steps").marks.push({at, title: `line ${event.line} is missed`, text: event.message, warn: true});
    } else if (event.event === "guess") {
      getOrAddLane("steps").marks.push({at, title: "a guess", text: event.guess});
    } else if (event.event === "log" && (event.level === "warning" || event.level === "error")) {
      getOrAddLane("warnings").marks.push({at, title: event.level, by: event.process, text: event.message, warn: true});
    }
  }
  return [...lanes.values()].sort((one, other) => one.rank - other.rank);
}
