// Reads a room without going through its save, so that a save can be held against it.

import assert from "node:assert/strict";
import { defineFeature } from "ropekit";
import { distance } from "../scene.ts";

/** The same features, and `room.spy`: every lasting table that they declare, by its full name. */
export function withSpy(features) {
  const byRoom = new WeakMap();
  const tablesOf = ({ players }) => byRoom.get(players) ?? byRoom.set(players, {}).get(players);

  const watch = (feature) => ({
    ...feature,
    needs: feature.needs.map(watch),
    setup(net, needs) {
      const declare = net.table.bind(net);
      net.table = (name, options) => {
        const table = declare(name, options);
        if (!options.transient) tablesOf(net)[`${feature.name}.${name}`] = table;
        return table;
      };
      return feature.setup(net, needs);
    },
  });
  return [...features.map(watch), defineFeature({ name: "spy", version: 1, setup: tablesOf })];
}

const SHARES = Array.from({ length: 21 }, (_, index) => index / 20);

/** A room's tick, tables and places, as data that JSON can carry. */
export function read({ tick, spy, bodies, ropes, pawns }) {
  const places = {}, speeds = {};
  for (const body of bodies.ids()) {
    const { position, rotation: q } = bodies.seam.present(body);
    places[`body ${body}`] = position;
    // A metre along its own x axis, which tells of how it is turned.
    places[`arm of body ${body}`] = {
      x: 1 - 2 * (q.y * q.y + q.z * q.z),
      y: 2 * (q.x * q.y + q.w * q.z),
      z: 2 * (q.x * q.z - q.w * q.y),
    };
    if (bodies.seam.isSimulated(body)) speeds[`body ${body}`] = bodies.motion(body).linear;
  }
  for (const rope of ropes.ids()) {
    const { length } = ropes.get(rope);
    for (const at of SHARES) places[`rope ${rope} at ${at}`] = ropes.pointAt(rope, at * length);
  }
  for (const pawn of pawns.ids()) {
    const { position, velocity } = pawns.seam.read(pawn).motion;
    places[`pawn ${pawn}`] = position;
    speeds[`pawn ${pawn}`] = velocity;
  }

  const tables = Object.fromEntries(Object.entries(spy).map(([name, table]) => [name, [...table]]));
  // How far this host has got with loading the level is its own affair.
  tables["levels.visit"] &&= tables["levels.visit"].map(([, { id, key }]) => ({ id, key }));
  return JSON.parse(JSON.stringify({ tick, tables, places, speeds }));
}

/** Tables are equal, places within 1 cm, and speeds within 1 cm/s. */
export function assertAlike(restored, original) {
  assert.equal(restored.tick, original.tick);
  assert.deepEqual(restored.tables, original.tables);
  for (const kind of ["places", "speeds"]) {
    assert.deepEqual(Object.keys(restored[kind]), Object.keys(original[kind]));
    for (const [what, value] of Object.entries(original[kind])) {
      const off = distance(restored[kind][what], value);
      assert.ok(off <= 0.01, `Of the ${kind}, that of ${what} is off by ${off}.`);
    }
  }
}

/** Gives a solo room frames until it has run so many more ticks. */
export async function runTicks(room, ticks) {
  const until = room.tick + ticks;
  for (let left = ticks + 600; room.tick < until; left--) {
    assert.ok(left > 0, "The room stands still.");
    frame(room);
    await undefined;
  }
}

const clocks = new WeakMap();

export function frame(room) {
  clocks.set(room, (clocks.get(room) ?? 0) + 1);
  room.update(clocks.get(room) * 1000 / 60);
}

/** A logger that keeps errors in a list. */
export const loggerInto = (errors) => ({
  warn() {},
  error: (message, cause) => errors.push(new Error(message, { cause })),
});
