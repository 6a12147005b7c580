import assert from "node:assert/strict";
import { hostRoom } from "ropekit";
import { createTestNetwork } from "ropekit/testing";
import { at, box } from "../scene.ts";
import { Dice } from "../soak/dice.ts";
import { features, floored, OPTIONS, pitchCamp } from "./camp.ts";
import { bodyOf, edited, seal } from "./format.ts";
import { frame, loggerInto } from "./readings.ts";

using camp = await pitchCamp();
const save = camp.host.save(), savedTick = camp.host.tick;
const doorAt = camp.host.bodies.seam.present(camp.door).position;

const contentsOf = (physics) => physics.overlaps(box(200), at());

/** One world and one transport for many attempts. None that fails may leave a trace in either. */
async function attempts() {
  const physics = await floored(), before = contentsOf(physics), peer = createTestNetwork().peer();
  peer.host = () => assert.fail("The server was asked for a room.");
  const setup = { ...OPTIONS, profile: { name: "first" }, physics, logger: loggerInto([]) };

  return {
    open: (restore) => hostRoom({ ...setup, features: features(), restore }),
    assertUntouched: () => assert.deepEqual(contentsOf(physics), before),
    async refuses(restore, reason, message = /./, options = {}) {
      const opening = hostRoom({
        ...setup,
        features: features(),
        transport: peer,
        restore,
        ...options,
      });
      await assert.rejects(opening, { name: "RopekitError", code: "bad-save", reason, message });
      this.assertUntouched();
    },
    [Symbol.dispose]: () => physics.dispose(),
  };
}

/** Every place in the header, and some in the body. */
const PLACES = [
  ...Array(60).keys(),
  ...[0.1, 0.5, 0.9].map((share) => save.length * share | 0),
  save.length - 1,
];

Deno.test("a save is laid out as the docs say", () => {
  assert.deepEqual(seal(save.slice(48)), save);
  const { game, tick, features, tables, streams } = bodyOf(save);
  assert.deepEqual([game, tick, features.journal], ["camp@1", savedTick, 1]);
  assert.deepEqual(tables["ropes.ropes"].map(({ row }) => row.from.kind), ["world", "world"]);
  assert.equal(tables["ropes.ropes"][1].row.preset, "zipline");
  assert.equal(tables["room.secrets"], undefined);

  const { value } = streams["bodies.poses"].find(({ id }) => id === camp.door);
  assert.deepEqual(value.position, doorAt);
});

Deno.test("a save that is cut short or altered anywhere says which", async () => {
  using room = await attempts();
  for (const place of PLACES) {
    await room.refuses(save.slice(0, place), "cut-short", /cut short/);
    for (const bit of [1, 128]) {
      await room.refuses(save.with(place, save[place] ^ bit), "altered", /altered/);
    }
  }
  await room.refuses(Uint8Array.of(...save, 0), "altered");
  await room.refuses(new TextEncoder().encode("<!DOCTYPE html>"), "not-a-save");
  (await room.open(save)).close();
});

Deno.test("a save of another game, from a newer version or over the limit says so", async () => {
  using room = await attempts();
  await room.refuses(save, "other-game", /another game.*"camp@1".*"camping@1"/, {
    game: "camping@1",
  });
  await room.refuses(save, "newer-version", /newer version/, { game: "camp@0.9" });
  await room.refuses(seal(Uint8Array.of(255), 2), "newer-version", /format is 2/);
  await room.refuses(edited(save, (body) => body.features.ropes++), "newer-version", /"ropes"/);
  await room.refuses(new Uint8Array(2 ** 26 + 1), "too-large", /too large/);
});

Deno.test("CBOR that is built to hurt is refused, though its checksum is right", async () => {
  using room = await attempts();
  const crowd = new Uint8Array(5 + 5_000_000).fill(0xa0);
  crowd.set([0x9a, 0, 0x4c, 0x4b, 0x40]);
  await room.refuses(seal(crowd), "too-large", /values/);

  for (
    const body of [
      [],
      [0x9a, 255, 255, 255, 255],
      [0x5a, 255, 255, 255, 255],
      [0x9f, 1],
      Array(100_000).fill(0x81),
      [0xd8, 27, 0x82, 0x66, ...new TextEncoder().encode("RegExp"), 0x61, 0x61],
      [0xfb, 0x7f, 0xf8, 0, 0, 0, 0, 0, 0],
      [0xa1, 0x69, ...new TextEncoder().encode("__proto__"), 0xa0],
      [0xf6],
    ]
  ) await room.refuses(seal(Uint8Array.from(body)), "altered");
});

Deno.test("a save that fails as it goes into the world takes back what it had put there", async () => {
  using room = await attempts();
  const fussy = {
    name: "fussy",
    version: 1,
    needs: [],
    settings: null,
    setup: (net) => net.hook("resync", () => assert.fail("no room at the inn")),
  };
  await room.refuses(save, "incompatible", /the inn/, { features: [...features(), fussy] });
});

Deno.test("a forged save is refused or plays, whatever is changed in it", async () => {
  using room = await attempts();
  const odd = [
    null,
    -1,
    0,
    1,
    0.5,
    1e6,
    2 ** 43,
    1e300,
    "",
    "free",
    true,
    [],
    {},
    new Uint8Array(48),
  ];
  const outcomes = { refused: 0, opened: 0 };

  for (let seed = 1; seed <= Number(Deno.env.get("SAVE_FORGERIES") ?? 150); seed++) {
    const dice = new Dice(seed);
    const forged = edited(save, (body) => {
      const places = [];
      (function walk(node) {
        if (typeof node !== "object" || node === null || node instanceof Uint8Array) return;
        for (const key of Object.keys(node)) places.push([node, key]), walk(node[key]);
      })(body);

      const [node, key] = dice.pick(places), [other, otherKey] = dice.pick(places);
      if (dice.chance(0.25)) Array.isArray(node) ? node.splice(key, 1) : delete node[key];
      else node[key] = dice.chance(0.3) ? structuredClone(other[otherKey]) : dice.pick(odd);
    });

    const opened = await room.open(forged).catch((error) => {
      assert.equal(error.code, "bad-save", `Seed ${seed}: ${error.stack}`);
    });
    outcomes[opened ? "opened" : "refused"]++;
    for (let count = 0; opened && count < 8; count++) frame(opened);
    opened?.close();
    room.assertUntouched();
  }
  assert.ok(outcomes.opened > 20 && outcomes.refused > 20, JSON.stringify(outcomes));
});
