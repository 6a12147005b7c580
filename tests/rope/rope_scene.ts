// What the tests of ropes in a room share.

import assert from "node:assert/strict";
import { ropes } from "../../mod.ts";
import { at, box, distance, FAR, scene } from "../scene.ts";

/** A host and one far client, unless told otherwise. `more` lists further features. */
export function ropeScene({ presets, maxRopes, more = [], ...options } = {}) {
  return scene({ features: [ropes({ presets, maxRopes }), ...more], link: FAR, ...options });
}

const buffer = new Float64Array(800);

/** A rope's points as a room draws them. */
export function drawn(room, rope) {
  const count = room.ropes.points(rope, buffer);
  return Array.from({ length: count }, (_, index) => at(...buffer.slice(index * 3, index * 3 + 3)));
}

/** The greatest distance between like points of two shapes. */
export function apart(a, b) {
  assert.ok(a.length > 1);
  assert.equal(a.length, b.length);
  return Math.max(...a.map((point, index) => distance(point, b[index])));
}

export function assertBelow(value, limit) {
  assert.ok(value <= limit, `${value} is over ${limit}`);
}

export function assertSameEverywhere(rooms, rope) {
  for (const room of rooms) assertBelow(apart(drawn(room, rope), drawn(rooms[0], rope)), 0.02);
}

/** A 40 kg crate at a height of 1 m, hung from 5 m by its top, within both players' reach. */
export function hangCrate(host, { preset, mass = 40 } = {}) {
  const crate = host.bodies.spawn({ shape: box(0.5), mass, position: at(1, 1, -1) });
  const to = { body: crate, point: at(0, 0.25, 0) };
  return { crate, rope: host.ropes.spawn({ preset, from: at(1, 5, -1), to }) };
}

/** The bytes of ropes that a client has been sent. */
export const ropeBytes = (client) => client.stats().link.bytesByFeature.ropes ?? 0;
