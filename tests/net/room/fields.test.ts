import assert from "node:assert/strict";
import fc from "npm:fast-check@4";
import { defineFeature, field, hostRoom } from "../../../mod.ts";
import { lobby } from "./lobby.ts";

const real = (limit) => fc.double({ min: -limit, max: limit, noNaN: true });
const plain = (shape) => fc.record(shape, { noNullPrototype: true });
const point = (limit) => plain({ x: real(limit), y: real(limit), z: real(limit) });
// Equal components make the choice of the one to leave out a close call.
const component = fc.oneof(real(1), fc.constantFrom(0, 0.5, -0.5, 0.5001, Math.SQRT1_2));
const turn = plain({ x: component, y: component, z: component, w: component })
  .filter((q) => Math.hypot(q.x, q.y, q.z, q.w) > 0.01);
const words = fc.oneof(
  fc.string({ unit: "binary", maxLength: 40 }),
  fc.constantFrom("\ud800", "\ufeffmarked", `\ufeff${"é".repeat(70)}`, "<b>"),
);
const json = fc.oneof(fc.jsonValue({ maxDepth: 3 }), words, words.map((key) => ({ [key]: 1 })))
  .filter((value) => !JSON.stringify(value).includes("__proto__"));

const KINDS = {
  boolean: [field.boolean(), fc.boolean()],
  integer: [field.integer(), fc.integer()],
  number: [field.number({ step: 0.003, min: -10, max: 10 }), real(10)],
  angle: [field.angle(9), real(100)],
  float: [field.float(), real(Number.MAX_VALUE)],
  id: [field.id(), fc.integer({ min: 0, max: 2 ** 44 })],
  choice: [field.choice(["a", "b", "c"]), fc.constantFrom("a", "b", "c")],
  button: [field.button(), fc.constantFrom("up", "pressed", "held")],
  text: [field.text(80), words],
  vector: [field.vector({ step: 1e-4 }), point(1e6)],
  rotation: [field.rotation(), turn],
  coarseRotation: [field.rotation(6), turn],
  nullable: [field.nullable(field.vector({ step: 0.1, limit: 5 })), fc.option(point(5))],
  list: [field.list(field.angle(), 6), fc.array(real(4), { maxLength: 6 })],
  object: [
    field.object({ on: field.boolean(), turn: field.rotation() }),
    plain({ on: fc.boolean(), turn }),
  ],
  union: [
    field.union({ none: {}, some: { count: field.integer() } }),
    fc.oneof(fc.constant({ kind: "none" }), fc.integer().map((count) => ({ kind: "some", count }))),
  ],
  bytes: [field.bytes(300), fc.uint8Array({ maxLength: 300, size: "max" })],
  data: [field.data(4000), json.filter((value) => JSON.stringify(value).length < 300)],
};

for (const [kind, [type, values]] of Object.entries(KINDS)) {
  Deno.test(`any ${kind} arrives as the host has it, in a row, a stream, an event and a snapshot`, async () => {
    const probe = defineFeature({
      name: "probe",
      version: 1,
      setup(net) {
        const rows = net.table("rows", { row: { value: type } });
        const moves = net.stream("moves", { of: rows, value: type });
        return { rows, moves, told: net.event("told", { value: type }) };
      },
    });
    using game = await lobby({ room: { features: [probe] } });
    const host = game.host.probe, client = game.clients[0].probe;
    const told = [], heard = [];
    host.told.on((event) => told.push(event));
    client.told.on((event) => heard.push(event));

    fc.sample(values, { seed: 7, numRuns: 120 }).forEach((value, index) => {
      host.rows.set(index % 3, { value });
      host.moves.set(0, value);
      host.told.emit({ value });
      game.run(4 / 60);
      assert.deepEqual(client.moves.sample(0).value, host.moves.sample(0).value);
    });
    game.run(0.5);

    assert.equal(told.length, 120);
    assert.deepEqual(heard, told);
    assert.deepEqual([...client.rows], [...host.rows]);
    assert.deepEqual([...(await game.join()).probe.rows], [...host.rows]);
    assert.equal(game.clients[0].stats().link.malformed, 0);
  });
}

Deno.test("a value that does not fit its field is named, and changes nothing", async () => {
  using game = await lobby({ clients: 0 });
  const { scores } = game.host.board, id = scores.add({ name: "first", points: 1 });

  assert.throws(
    () => scores.update(id, { points: NaN }),
    /board\.scores\.points must be a whole number/,
  );
  assert.throws(() => scores.update(id, { pints: 2 }), /board\.scores has no key "pints"/);
  assert.deepEqual(scores.get(id), { name: "first", points: 1 });
});

Deno.test("bytes are copied, kept to their limit, and may be edited and written back", async () => {
  const album = defineFeature({
    name: "album",
    version: 1,
    setup: (net) => net.table("pages", { key: field.id(), row: { ink: field.bytes(4) } }),
  });
  const profile = { badge: Uint8Array.of(7, 8) };
  using game = await lobby({
    room: { features: [album], profileFields: { badge: field.bytes(2) }, profile },
  });
  const { host, clients: [client] } = game;
  assert.deepEqual(host.players.get(client.player).profile, profile);

  const given = Uint8Array.of(0, 1, 2, 3, 4), page = host.album.add({ ink: given.subarray(1) });
  given.fill(9);
  game.run(0.5);
  assert.deepEqual(client.album.get(page).ink, Uint8Array.of(1, 2, 3, 4));

  const { ink } = host.album.get(page);
  ink[0] = 50;
  host.album.update(page, { ink });
  game.run(0.5);
  assert.deepEqual(client.album.get(page).ink, Uint8Array.of(50, 2, 3, 4));

  assert.throws(() => host.album.add({ ink: given }), { code: "limit", message: /5 bytes.* is 4/ });
  assert.throws(() => host.album.add({ ink: [1] }), { code: "invalid-value", message: /ink/ });
});

Deno.test("a stream whose value is not a field is refused by name", async () => {
  const own = defineFeature({
    name: "own",
    version: 1,
    setup(net) {
      net.stream("spots", { of: net.table("rows", { row: {} }), value: { x: field.integer() } });
    },
  });
  await assert.rejects(hostRoom({ game: "test@1", features: [own] }), {
    code: "invalid-value",
    message: /own.spots must be a field/,
  });
});
