// Makes every call of Agones's Node SDK, and fails on a wrong answer.
const assert = require("node:assert/strict");
const AgonesSDK = require("@google-cloud/agones-sdk");

const sdk = new AgonesSDK();
const made = new Set();
const parts = { sdk, alpha: sdk.alpha, beta: sdk.beta };
const calls = [];
for (const [prefix, part] of Object.entries(parts)) {
  for (const name of Object.getOwnPropertyNames(Object.getPrototypeOf(part))) {
    const call = part[name];
    if (name === "constructor" || typeof call !== "function") continue;
    calls.push(`${prefix}.${name}`);
    part[name] = (...args) => {
      made.add(`${prefix}.${name}`);
      return call.apply(part, args);
    };
  }
}

let latest;
const states = [];  // Each that the watch has shown, since a reservation may be over before the next look.
async function watched(holds) {
  while (!latest || !holds(latest)) await new Promise((wake) => setTimeout(wake, 10));
}

async function lifecycle(ready) {
  const state = async (wanted) => {
    await watched(() => states.includes(wanted));
    states.splice(0, states.indexOf(wanted) + 1);
  };
  await state("Ready");
  sdk.health();
  await sdk.reserve(1);
  await state("Reserved");
  await state(ready);
  await sdk.allocate();
  await state("Allocated");
  await sdk.ready();
  await state(ready);
}

async function metadata() {
  const { uid, creationTimestamp } = (await sdk.getGameServer()).objectMeta;
  await sdk.setLabel("born", String(creationTimestamp));
  await sdk.setAnnotation("uid", uid);
  await assert.rejects(sdk.setLabel("é/", "x"), { code: 3, details: /key "é\/"/ });
  await watched(({ objectMeta }) => new Map(objectMeta.annotationsMap).get("agones.dev/sdk-uid") === uid);
}

async function countersAndLists({ beta }) {
  await beta.setCounterCapacity("rooms", 20);
  await beta.setCounterCount("rooms", 12);
  await beta.incrementCounter("rooms", 5);
  await beta.decrementCounter("rooms", 2);
  await assert.rejects(beta.incrementCounter("rooms", 6), { code: 2, details: /^out of range/ });
  await assert.rejects(beta.getCounterCount("none"), { code: 2, details: /^not found/ });
  assert.deepEqual([await beta.getCounterCount("rooms"), await beta.getCounterCapacity("rooms")], [15, 20]);

  await beta.setListCapacity("players", 1000);
  await beta.appendListValue("players", "ann");
  await beta.deleteListValue("players", "test1");
  assert.deepEqual(await beta.getListValues("players"), ["test0", "test2", "ann"]);
  assert.deepEqual([await beta.getListLength("players"), await beta.getListCapacity("players")], [3, 1000]);
  assert.equal(await beta.listContains("players", "ann"), true);
}

async function players({ alpha }) {
  await alpha.setPlayerCapacity(4);
  assert.equal(await alpha.playerConnect("1234"), true);
  assert.equal(await alpha.isPlayerConnected("1234"), true);
  assert.deepEqual(await alpha.getConnectedPlayers(), ["1234"]);
  assert.deepEqual([await alpha.getPlayerCount(), await alpha.getPlayerCapacity()], [1, 4]);
  assert.equal(await alpha.playerDisconnect("1234"), true);
}

async function main(ready) {
  await sdk.connect();
  sdk.watchGameServer((server) => { latest = server; states.push(server.status.state); }, () => {});
  await lifecycle(ready);
  await metadata();
  await countersAndLists(sdk);
  await players(sdk);
  await sdk.shutdown();
  await watched((server) => server.status.state === "Shutdown");
  sdk.close();
  assert.deepEqual(calls.filter((call) => !made.has(call)), []);
  console.log(made.size);
  process.exit(0);
}

main(process.argv[2]);
