import assert from "node:assert/strict";
// @ts-types="npm:@types/three@0.187.0"
import { AnimationClip, Group } from "npm:three@0.187.0";
import * as kit from "../../mod.ts";
import * as server from "../../net/server/mod.ts";
import * as testing from "../../net/testing/mod.ts";
import * as overlay from "../../overlay/mod.ts";
import * as ammo from "../../physics/ammo/mod.ts";
import * as rapier from "../../physics/rapier/mod.ts";
import * as solver from "../../rope/solver/mod.ts";
import * as three from "../../rope/view/mod.ts";
import * as voice from "../../voice/mod.ts";

const EXPORTS = {
  ...kit,
  ...ammo,
  ...rapier,
  ...solver,
  ...three,
  ...overlay,
  ...voice,
  ...server,
  ...testing,
};

/** No key takes a symbol. */
const WRONG = Symbol("wrong");

const nothing = () => {}, accepts = () => true;
const transport = () => testing.createTestNetwork().peer();
const quiet = (methods) => Object.fromEntries(methods.map((name) => [name, nothing]));

const MOVE = {
  duration: 1,
  blade: [{ at: 0 }],
  active: { from: 0, to: 1 },
  hitboxes: [{ name: "tip" }],
  effects: [{ name: "sound" }],
};

/**
 * Each entry point: options that are valid, with one of every nested group of settings, and the
 * arguments that come before them. `fixed` makes options that are not settings.
 */
const ENTRY_POINTS = {
  hostRoom: { valid: { game: "test@1", timeouts: {}, listing: { name: "Mine" } } },
  joinRoom: {
    valid: { game: "test@1", code: "ABCD", timeouts: {} },
    fixed: () => ({ transport: transport() }),
  },
  listRooms: { valid: { game: "test@1" }, fixed: () => ({ transport: transport() }) },
  webrtc: { valid: { server: "http://127.0.0.1", iceServers: [{ urls: "stun:127.0.0.1" }] } },
  defineFeature: { valid: { name: "own", version: 1, setup: nothing } },

  bodies: {},
  joints: {},
  prediction: {},
  pawns: { valid: { character: {} } },
  controller: { valid: { name: "own", version: 1, accepts, step: nothing } },
  ownerMovement: { valid: { name: "own", version: 1, accepts, maxSpeed: 5 } },
  targets: {},
  interactables: { valid: { presets: { lever: {} }, behaviours: { dial: {} } } },
  levels: { valid: { load: nothing } },
  triggers: {},
  contacts: {},
  ropes: { valid: { presets: { vine: {} } } },
  swings: { valid: { presets: { swing: {} } } },
  hauling: {},
  ziplines: { valid: { presets: { zipline: {} } } },
  carry: { valid: { presets: { anvil: {} } } },
  gear: {
    valid: {
      tools: { axe: { sockets: { head: { takes: "head" } }, tags: { raised: {} }, rest: {} } },
      parts: { flint: { kind: "head" } },
      movesets: { chopping: { modes: { only: { moves: { chop: MOVE } } } } },
    },
  },

  ammoPhysics: {},
  rapierPhysics: {},
  createRopeWorld: {},
  createRopeView: {
    before: () => [quiet(["ids", "get", "points", "revision"])],
    valid: { style: {}, presets: { rope: {} }, distances: {} },
  },
  addLevelGeometry: { before: () => [quiet(["addStatic", "removeStatic"]), new Group()] },
  sampleBlade: {
    before: () => [new AnimationClip("cut", 1, []), new Group()],
    valid: { bone: "hand" },
  },
  createOverlay: { before: () => [quiet(["stats", "measure"])] },
  voice: {},
  spatialVoice: { before: () => [{ voice: quiet(["stream"]) }] },
  withConditions: { before: () => [transport()] },
  createSignallingServer: {
    valid: { limits: {}, turn: { urls: ["turn:127.0.0.1"], secret: "secret" } },
  },
  createTestNetwork: { valid: { link: {} } },
  createTestGame: { valid: { open: nothing, link: {}, hostPeer: {} } },
};

/** The keys of these objects are names that the game chose. */
const NAMED = "presets behaviours tools parts sockets tags movesets modes moves".split(" ");

/** The path of every group of settings in some options. */
function groupsOf(value, path = []) {
  if (typeof value !== "object") return [];
  const inner = Object.entries(value).flatMap(([key, entry]) => groupsOf(entry, [...path, key]));
  return Array.isArray(value) || NAMED.includes(path.at(-1)) ? inner : [path, ...inner];
}

function withValue(options, [key, ...rest], value) {
  const entry = rest.length === 0 ? value : withValue(options[key], rest, value);
  return Array.isArray(options) ? options.with(Number(key), entry) : { ...options, [key]: entry };
}

Deno.test("every exported function is an entry point whose settings are tested", () => {
  const functions = Object.keys(EXPORTS).filter((name) => typeof EXPORTS[name] === "function");
  assert.deepEqual(functions.sort(), [...Object.keys(ENTRY_POINTS), "RopekitError"].sort());
});

/** Calls with an unknown key in each group of settings, and with a wrong value for each real key. */
async function assertChecked(call, valid, fixed = {}) {
  async function refusal(path, value) {
    const attempt = async () => await call(withValue({ ...valid, ...fixed }, path, value));
    const error = await attempt().then(() => "no error", (error) => error);
    assert.ok(error instanceof kit.RopekitError, `${path.join(".")} gave ${error}`);
    assert.equal(error.code, "invalid-value");
    return error.message;
  }

  for (const group of groupsOf(valid)) {
    // The refusal of an unknown key lists the real ones, so no new setting escapes this test.
    const unknown = await refusal([...group, "mistyped"], 1);
    const [, keys] = unknown.match(/has no key "mistyped"\. Its keys are: (.*)\.$/) ??
      assert.fail(`${group.join(".")}: ${unknown}`);

    for (const key of keys === "none" ? [] : keys.split(", ")) {
      assert.match(await refusal([...group, key], WRONG), new RegExp(`\\b${key} must be `));
    }
  }
}

for (const [name, { valid = {}, before, fixed }] of Object.entries(ENTRY_POINTS)) {
  Deno.test(`${name} refuses an unknown key and each wrong value, by name`, () =>
    assertChecked((options) => EXPORTS[name](...before?.() ?? [], options), valid, fixed?.()));
}

const position = { x: 0, y: 1, z: 0 }, shape = { kind: "sphere", radius: 0.5 };
const SPAWNS = {
  bodies: { shape, position },
  pawns: { position },
  interactables: { position },
  triggers: { shape, position },
  ropes: { from: position, to: { x: 3, y: 1, z: 0 } },
  carry: { shape, position },
};

for (const [name, fixed] of Object.entries(SPAWNS)) {
  Deno.test(`${name}.spawn refuses an unknown key and each wrong value, and spawns nothing`, async () => {
    const physics = await ammo.ammoPhysics();
    const room = await kit.hostRoom({ game: "test@1", features: [kit[name]()], physics });
    await assertChecked((options) => room[name].spawn(options), {}, fixed);
    assert.deepEqual([...room[name].ids()], []);
    room.close();
    physics.dispose();
  });
}

const PRESETS = {
  ropes: { presets: { vine: { extends: "rubber", stretchStiffness: null, breakingTension: 900 } } },
  swings: { presets: { swing: { pump: 5 } } },
  ziplines: { presets: { zipline: { speed: 12, twoWay: true } } },
  carry: { presets: { anvil: { weight: "heavy", rotation: { x: 0, y: 1, z: 0, w: 0 } } } },
  interactables: { presets: { winch: { behaviour: "hold", speedLimit: 2 } } },
  pawns: { character: {} },
  gear: kit.standardGear,
};

for (const [name, options] of Object.entries(PRESETS)) {
  Deno.test(`the presets of ${name} survive JSON, as given and with their defaults`, () => {
    const throughJson = (value) => JSON.parse(JSON.stringify(value));
    const { settings } = kit[name](options), keys = Object.keys(options);
    const filledIn = Object.fromEntries(keys.map((key) => [key, settings[key]]));

    assert.ok(keys.every((key) => Object.keys(filledIn[key]).length > 0));
    assert.deepEqual(kit[name](throughJson(options)).settings, settings);
    assert.deepEqual(kit[name](throughJson(filledIn)).settings, settings);
  });
}
