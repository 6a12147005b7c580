// Several players make random requests over a bad link, while the host cuts ropes, removes things
// and hands pawns over.

import assert from "node:assert/strict";
import { seededRandom } from "../../common/mod.ts";
import { carry, swings, ziplines } from "../../mod.ts";
import { assertNear, at, box, scene } from "../scene.ts";

const BAD_LINK = { roundTrip: 0.2, jitter: 0.05, loss: 0.1, duplicate: 0.03, reorder: 0.05 };

const SPANS = [["ziplines", "mounted", "dismounted"], ["swings", "mounted", "dismounted"], [
  "carry",
  "grabbed",
  "released",
]];

/** Follows one peer's events, and notes each that does not pair. */
function audit(room, faults) {
  const open = new Map(), results = new Map(), endings = [];
  for (const [feature, start, end] of SPANS) {
    room[feature].on(start, ({ pawn, rope, body }) => {
      if (open.has(`${feature} ${pawn}`)) faults.push(`${feature} began twice for pawn ${pawn}`);
      open.set(`${feature} ${pawn}`, rope ?? body);
    });
    room[feature].on(end, ({ pawn, rope, body, reason }) => {
      const key = `${feature} ${pawn}`;
      if (!open.has(key) || open.get(key) !== (rope ?? body)) {
        faults.push(`${key} ended without having begun`);
      }
      open.delete(key);
      endings.push({ pawn, line: `${key} ${reason}` });
    });
  }
  room.requests.on("result", ({ serial }) => results.set(serial, (results.get(serial) ?? 0) + 1));
  return { open, results, endings, serials: [] };
}

function pictureOf(room) {
  return {
    ropes: [...room.ropes.ids()].sort(),
    crates: [...room.carry.ids()].sort().map((body) => [body, room.carry.get(body).holder]),
    pawns: [...room.pawns.ids()].sort().map((pawn) => ({
      pawn,
      player: room.pawns.get(pawn).player,
      line: room.ziplines.rideOf(pawn)?.rope,
      swing: room.swings.swingOf(pawn)?.kind,
      held: room.carry.heldBy(pawn),
      factor: room.carry.speedFactor(pawn),
    })),
  };
}

async function play(seed, migrates) {
  const random = seededRandom(seed);
  const between = (low, high) => low + random() * (high - low);
  const pick = (things) => [...things][Math.floor(random() * [...things].length)] ?? 0;
  const somewhere = (y = 0) => at(between(-2, 2), y, between(-2, 2));

  using game = await scene({
    features: [ziplines(), carry(), swings()],
    clients: 3,
    link: BAD_LINK,
    seed,
    spawn: () => somewhere(),
  });
  let rooms = [...game.rooms];
  const faults = [], audits = new Map(rooms.map((room) => [room, audit(room, faults)]));

  function restock(host) {
    const count = (mode) =>
      [...host.ropes.ids()].filter((rope) => {
        const info = host.ropes.get(rope);
        return info.mode === mode && info.from.kind === "world" &&
          (mode === "swing" || info.to.kind === "world");
      }).length;
    const x = between(-2, 2);
    if (count("zipline") < 2) {
      host.ropes.spawn({ preset: "zipline", from: at(x, 3, 4), to: at(x, 2.6, -7) });
    }
    if (count("swing") < 1) {
      host.ropes.spawn({ preset: "swing", from: at(x, 6, 0), to: { free: at(x, 1.5, 0) } });
    }
    if ([...host.carry.ids()].length < 3) {
      host.carry.spawn({
        preset: pick(["light", "medium", "heavy"]),
        shape: box(0.4),
        position: somewhere(0.3),
      });
    }
  }

  const requests = [
    (room) => room.ziplines.mount(pick(room.ropes.ids())),
    (room) => room.ziplines.mount(pick(room.ropes.ids())),
    (room) => room.ziplines.dismount(),
    (room) => room.swings.takeHold(pick(room.ropes.ids())),
    (room) => room.swings.letGo(),
    (room) => room.carry.grab(pick(room.carry.ids())),
    (room) => room.carry.grab(pick(room.carry.ids())),
    (room) => room.carry.drop(),
    (room) => room.carry.throw({ strength: random() * 0.2 }),
    (room) =>
      random() < 0.2 ? room.ropes.cut(pick(room.ropes.ids()), { at: random() }) : room.carry.drop(),
  ];
  const meddling = [
    (host, rope) =>
      host.ropes.get(rope)?.length > 3 && host.ropes.host.cut(rope, { at: between(0.3, 0.7) }),
    (host, rope) => rope && host.ropes.remove(rope),
    (host, _, crate) => crate && host.bodies.remove(crate),
    (host, _, crate) => crate && host.bodies.teleport(crate, { position: somewhere(0.3) }),
    (host, rope, _, pawn) => rope && host.ziplines.host.mount(pawn, rope),
    (host, _, crate, pawn) => crate && host.carry.host.grab(pawn, crate),
    (host, _rope, _crate, pawn) => host.pawns.teleport(pawn, somewhere()),
    (host, _rope, _crate, pawn) => host.pawns.give(pawn, pick(host.players.list())),
    (host, _rope, _crate, pawn) => {
      const { player } = host.pawns.get(pawn);
      host.pawns.remove(pawn);
      host.pawns.spawn({ player, position: somewhere() });
    },
  ];

  function frame() {
    const host = rooms.find((room) => room.isHost);
    if (host) {
      restock(host);
      if (random() < 0.03) {
        pick(meddling)(
          host,
          pick(host.ropes.ids()),
          pick(host.carry.ids()),
          pick(host.pawns.ids()),
        );
      }

      const held = [...host.pawns.ids()].map((pawn) => host.carry.heldBy(pawn)).filter((body) =>
        body !== null
      );
      assert.equal(new Set(held).size, held.length, "a crate has two holders");
      for (const pawn of host.pawns.ids()) {
        if (host.carry.heldBy(pawn) === null) {
          assert.equal(host.pawns.seam.read(pawn).speedFactor, 1);
        }
      }
    }

    for (const room of rooms) {
      const view = room.pawns.own === null ? undefined : room.pawns.view(room.pawns.own);
      // Each heads back toward the middle, where there is something to ask for.
      if (view && random() < 0.05) {
        const yaw = Math.atan2(view.position.x, view.position.z) + between(-1, 1);
        room.pawns.input({
          move: { forward: random() },
          look: { yaw, pitch: 0 },
          jump: random() < 0.1,
        });
      }
      if (random() < 0.08) audits.get(room).serials.push(pick(requests)(room).serial);
    }
  }

  game.run(8, frame);
  if (migrates) {
    if (seed % 2 === 0) game.host.close();
    else game.crash(game.host);
    rooms = rooms.slice(1);
  }
  game.run(10, frame);

  for (const room of rooms) {
    room.pawns.input({ move: {}, jump: false });
    room.swings.letGo();
  }
  game.run(8);

  assert.deepEqual(faults, []);
  const host = rooms.find((room) => room.isHost), truth = pictureOf(host);
  const inProgress = truth.pawns.flatMap(({ pawn, line, swing, held }) =>
    [line && `ziplines ${pawn}`, swing && `swings ${pawn}`, held && `carry ${pawn}`].filter(Boolean)
  );

  for (const room of rooms) {
    const { open, results, serials } = audits.get(room);
    assert.deepEqual(pictureOf(room), truth);
    assert.deepEqual([...open.keys()].sort(), inProgress.toSorted());
    assert.deepEqual(serials.filter((serial) => results.get(serial) !== 1), []);
    assert.deepEqual(room.requests.pending(), []);

    for (const { pawn, swing } of truth.pawns) {
      if (!swing) assertNear(room.pawns.view(pawn).position, host.pawns.view(pawn).position, 0.02);
    }
    for (const [crate] of truth.crates) {
      assertNear(room.bodies.pose(crate).position, host.bodies.pose(crate).position, 0.03);
    }
  }
  return audits.get(host).endings.map(({ line }) => line.split(" ")[2]);
}

async function playSeeds(seeds, migrates) {
  const reasons = new Set();
  for (const seed of seeds) {
    const heard = await play(seed, migrates).catch((cause) =>
      Promise.reject(new Error(`With seed ${seed}.`, { cause }))
    );
    for (const reason of heard) reasons.add(reason);
  }
  return reasons;
}

Deno.test("random requests over a bad link get one result each, pair, and end in agreement", async () => {
  const reasons = await playSeeds([1, 2, 3, 4, 5, 6, 7, 8], false);

  const expected = [
    "requested",
    "reached-end",
    "dropped",
    "thrown",
    "owner-lost",
    "object-lost",
    "rope-cut",
  ];
  assert.deepEqual(expected.filter((reason) => !reasons.has(reason)), []);
});

Deno.test("the same holds when the host leaves or dies on the way", async () => {
  assert.ok((await playSeeds([11, 12, 13, 14], true)).size >= 5);
});
