// The codes that a stream's samples travel in, each by itself and then together on a bad link.

import assert from "node:assert/strict";
import fc from "npm:fast-check@4";
import { seededRandom } from "../../../common/mod.ts";
import { defineFeature, field } from "../../../mod.ts";
import { BitReader, BitWriter } from "../../../net/wire/bits.ts";
import { readIds, writeIds } from "../../../net/wire/ids.ts";
import { Malformed } from "../../../net/wire/malformed.ts";
import { lobby } from "./lobby.ts";

const check = (property) => fc.assert(property, { seed: 1, numRuns: 300 });
const plain = (shape) => fc.record(shape, { noNullPrototype: true });
const real = (limit) =>
  fc.oneof(fc.double({ min: -limit, max: limit, noNaN: true }), fc.constantFrom(0, limit, -limit));
const point = (limit) => plain({ x: real(limit), y: real(limit), z: real(limit) });
const turn = plain({ x: real(1), y: real(1), z: real(1), w: real(1) })
  .filter((q) => Math.hypot(q.x, q.y, q.z, q.w) > 0.01);
const noise = fc.uint8Array({ maxLength: 60, size: "max" });
const ratio = fc.tuple(fc.integer({ min: 1, max: 600 }), fc.integer({ min: 1, max: 90 }))
  .map(([span, lead]) => span / lead);

function roundTrip(write, read) {
  const writer = new BitWriter();
  write(writer);
  const reader = new BitReader(writer.finish()), value = read(reader);
  assert.equal(reader.position, writer.length);
  return value;
}

/** What `read` makes of some bytes, or `undefined` if it refuses them. */
function readOrRefuse(bytes, read) {
  try {
    return read(new BitReader(bytes));
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
  }
}

Deno.test("a number arrives whatever width was expected, unless it is too wide", () => {
  const number = fc.nat(48).chain((width) => fc.bigInt(0n, 2n ** BigInt(width) - 1n)).map(Number);
  const send = (value, expected) =>
    roundTrip((writer) => writer.near(value, expected), (reader) => reader.near(expected));

  check(fc.property(number, fc.nat(48), (value, expected) => send(value, expected) === value));
  assert.throws(() => send(2 ** 48, 20), /too wide/);
  assert.throws(() => new BitReader(Uint8Array.of(1, 0, 0)).near(3), /ends early/);
});

const ids = fc.uniqueArray(fc.oneof(fc.nat(20), fc.nat(20), fc.nat()), { maxLength: 30 })
  .map((list) => list.sort((a, b) => a - b));

Deno.test("any ids arrive, whichever were known", () => {
  check(fc.property(ids, ids, (sent, known) => {
    const read = (reader) => readIds(reader, known, 2 ** 31);
    assert.deepEqual(roundTrip((writer) => writeIds(writer, sent, known), read), sent);
  }));
});

Deno.test("a list that is the same as the known one costs three bits, however long", () => {
  check(fc.property(ids.filter(({ length }) => length > 0), (known) => {
    const write = (writer) => {
      writeIds(writer, known, known);
      assert.equal(writer.length, 3);
    };
    assert.deepEqual(roundTrip(write, (reader) => readIds(reader, known, 2 ** 31)), known);
  }));
});

Deno.test("any bytes are ids within their limit, or malformed", () => {
  check(fc.property(noise, (bytes) => {
    const read = readOrRefuse(bytes, (reader) => readIds(reader, [3, 5], 40));
    assert.ok((read ?? []).every((id) => Number.isInteger(id) && id >= 0 && id <= 40));
  }));
});

const KINDS = {
  id: [field.id(), fc.oneof(fc.nat(3), fc.integer({ min: 0, max: 2 ** 44 }))],
  number: [field.number({ step: 0.003, min: -10, max: 10 }), real(10)],
  angle: [field.angle(9), real(100)],
  vector: [field.vector({ step: 1e-6, limit: 1e7 }), fc.oneof(point(1e7), point(1e-5))],
  rotation: [field.rotation(), turn],
  coarseRotation: [field.rotation(6), turn],
  object: [
    field.object({
      name: field.text(4),
      count: field.integer(),
      inner: field.object({ on: field.boolean(), at: field.vector({ step: 1, limit: 9 }) }),
    }),
    plain({
      name: fc.constantFrom("a", "b"),
      count: fc.nat(1),
      inner: plain({ on: fc.boolean(), at: point(1) }),
    }),
  ],
};

for (const [kind, [type, given]] of Object.entries(KINDS)) {
  const value = given.map((value) => type.accept(value, kind));

  Deno.test(`any ${kind} arrives, wherever it seemed to be heading`, () => {
    check(fc.property(value, value, value, ratio, (sent, ...trend) => {
      const write = (writer) => type.drift.write(writer, sent, ...trend);
      assert.deepEqual(roundTrip(write, (reader) => type.drift.read(reader, ...trend)), sent);
    }));
  });

  Deno.test(`any bytes are a valid moving ${kind}, or malformed`, () => {
    check(fc.property(noise, value, value, ratio, (bytes, ...trend) => {
      const read = readOrRefuse(bytes, (reader) => type.drift.read(reader, ...trend));
      if (read !== undefined) assert.doesNotThrow(() => type.accept(read, kind));
    }));
  });
}

Deno.test("a box that trembles on its side keeps one rounded rotation", () => {
  const type = field.rotation(), random = seededRandom(1);
  const shake = (value) => value + 1e-5 * (random() - 0.5);
  const round = () => type.accept({ x: shake(0.7068), y: 0.02, z: 0.02, w: shake(-0.7068) }, "q");
  const first = round();
  for (let n = 0; n < 100; n++) assert.deepEqual(round(), first);
});

const value = field.object({ at: field.vector({ step: 0.01 }), turned: field.angle() });
const movers = defineFeature({
  name: "movers",
  version: 1,
  setup(net) {
    const rows = net.table("rows", { row: {} });
    return { rows, moves: net.stream("moves", { of: rows, value }) };
  },
});

for (const [seed, loss] of [0, 0.05, 0.3, 0.5].entries()) {
  Deno.test(`things that pause, jump and return arrive exactly at ${100 * loss}% loss`, async () => {
    const link = { roundTrip: 0.15, jitter: 0.06, loss };
    using game = await lobby({ room: { features: [movers] }, link, seed });
    const { host, clients: [client] } = game, { rows, moves } = host.movers;
    const random = seededRandom(seed), sent = new Map(), heard = [];

    moves.watch((id, tick) => heard.push([id, tick]));
    const things = Array.from({ length: 12 }, (_, n) => ({ id: 1000 + n * n, x: 0, wakes: 0 }));
    let compared = 0;
    game.run(30, () => {
      for (const [id, tick] of heard.splice(0)) sent.set(`${id} ${tick}`, moves.sample(id, tick));

      for (const thing of things) {
        const { id } = thing, arrived = client.movers.moves.sample(id);
        const original = arrived && sent.get(`${id} ${arrived.tick}`);
        if (original) {
          assert.deepEqual(arrived.value, original.value);
          assert.equal(arrived.generation, original.generation);
          compared++;
        }

        if (host.tick < thing.wakes) continue;
        if (!rows.has(id)) rows.set(id, {});
        const x = thing.x += 0.1 * random(), chance = random();
        moves[chance < 0.005 ? "place" : "set"](id, { at: { x, y: 0, z: -x }, turned: x });
        // Pauses fall on both sides of the limits for a reference and for a baseline.
        if (chance > 0.98) thing.wakes = host.tick + 900 * random() ** 4;
        if (chance > 0.995) rows.remove(id);
      }
    });

    assert.ok(compared > 5000, `${compared}`);
    assert.equal(client.stats().link.malformed, 0);
  });
}
