// The removals game on the test network, at 150 ms with 2% loss.

import assert from "node:assert/strict";
import { vec } from "ropekit/extend";
import { KINDS, pieceOf } from "../../examples/movers/level/furniture.ts";
import { at, HOIST, VAN } from "../../examples/movers/level/plan.ts";
import { botOf } from "../../examples/movers/rules/crew.ts";
import { TIME_LIMIT } from "../../examples/movers/rules/job.ts";
import { gather } from "./crew.ts";

const SOFA_ROUTE = [at(2, 0, 3), at(1.1, 0, 6), at(1.1, 0, 13.2)];
const PIANO_ROUTE = [at(2.9, 0, 4), at(2.9, 0, 12.6)];

const FULL_VALUE = KINDS.reduce((sum, kind) => sum + pieceOf(kind).value, 0);

function* inTurn(...scripts) {
  for (const script of scripts) yield* script;
}

/** Each pair's share of the job, by turns. One waits for the other's load to be out of the door. */
const CHORES = [
  (one, other) => [
    inTurn(one.fetch("vase", -1.1, 5.5), one.makeWayFor("books"), one.fetch("china", -0.3, 5.5)),
    inTurn(other.makeWayFor("vase"), other.fetch("books", 1.1, 5.5), other.standBy()),
  ],
  (one, other) => [
    inTurn(one.fetch("clock", 0.4, 5.5), one.standBy()),
    inTurn(other.makeWayFor("clock"), other.fetch("television", -1, 4.7)),
  ],
  (one, other) => [other.fetch("armchair", 0.8, 4.6), one.standBy()],
  (one, other) => [one.lead("sofa", SOFA_ROUTE), other.assist("sofa")],
  (one, other) => [one.lowerPiano(), other.backUpRope()],
  (one, other) => [other.lead("piano", PIANO_ROUTE), one.assist("piano")],
];

/** `MOVERS_SEEDS=n` plays more. */
const SEEDS = Array.from({ length: Number(Deno.env.get("MOVERS_SEEDS") ?? 3) }, (_, i) => i + 1);

for (const seed of SEEDS) {
  const players = 2 + (seed - 1) % 3;

  Deno.test(`${players} players clear the house in time, and are paid (seed ${seed})`, async () => {
    using crew = await gather(players, seed);
    const { game, play, movers } = crew, guest = movers.at(-1), rules = guest.room.movers;
    assert.equal(botOf(game.host), undefined);
    assert.equal(rules.secondsLeft(), TIME_LIMIT);
    assert.equal((await game.settle(rules.nextJob().result)).reason, "job-under-way");

    CHORES.forEach((chore, turn) => {
      const [other, one, ...rest] = movers.map((_, i) => movers[(i + turn * 2) % players]);
      play(...chore(one, other), ...rest.map((mover) => mover.standBy()));
    });
    game.run(0.5);

    const { goods, bonus, secondsLeft } = rules.job().outcome;
    assert.deepEqual(game.host.movers.job(), rules.job());
    assert.ok(rules.items().every(({ isLoaded }) => isLoaded));
    assert.ok(goods > 0.9 * FULL_VALUE, `$${goods} of $${FULL_VALUE}`);
    assert.ok(secondsLeft > 0 && bonus === 3 * secondsLeft);
    assert.deepEqual([rules.tally().jobs, rules.tally().earned], [1, goods + bonus]);

    assert.ok((await game.settle(rules.nextJob().result)).accepted);
    game.run(1);
    assert.deepEqual(rules.job(), { number: 2, since: null, outcome: null });
    for (const kind of KINDS) {
      const { foot, size, value } = pieceOf(kind);
      assert.ok(vec.distance(guest.placeOf(kind, at(0, -size.y / 2, 0)), foot) < 0.05, kind);
      assert.equal(guest.item(kind).value, value);
    }
    assert.deepEqual(crew.complaints, []);
  });
}

Deno.test("the job outlives its host, and the bot helps whoever is left", async () => {
  using crew = await gather(2, 2);
  const { game, play, movers: [host, guest] } = crew, { movers } = guest.room;

  // A fall costs by the speed at which it ends.
  for (const [kind, fall] of [["clock", 0.6], ["television", 1.2], ["vase", 2]]) {
    const { body } = host.item(kind), position = vec.add(host.placeOf(kind), at(0, fall, 0));
    game.host.bodies.teleport(body, { position });
    game.run(1.5);

    const { value, fragility } = pieceOf(kind), speed = Math.sqrt(2 * 9.81 * fall);
    const expected = Math.max(0, value * (1 - fragility * (speed - 2)));
    assert.ok(Math.abs(guest.item(kind).value - expected) < 0.05 * value, kind);
  }
  assert.equal(guest.item("vase").body, null);

  play(guest.takeRope("Take the piano's rope", vec.add(HOIST.cleat, at(0.4, 0, 0))), guest.wait(6));
  const items = movers.items(), job = movers.job();
  assert.notEqual(job.since, null);

  game.crash(game.host);
  play(guest.until("the bot", () => guest.room.isHost && botOf(guest.room) !== undefined));
  assert.deepEqual([movers.items(), movers.job()], [items, job]);

  guest.room.hauling.letGo();
  game.run(0.5);
  play(guest.lowerPiano());
  play(guest.lead("sofa", SOFA_ROUTE));
  play(guest.lead("piano", PIANO_ROUTE));
  assert.ok(guest.item("piano").value > 0.9 * pieceOf("piano").value);

  const newcomer = await game.join();
  game.run(1);
  assert.equal(botOf(newcomer), undefined);
  assert.deepEqual(newcomer.movers.items(), movers.items());
});

Deno.test("a piano that nobody holds crashes, and when time is up only the van counts", async () => {
  using crew = await gather(1);
  const { game, play, movers: [mover] } = crew, { bodies, movers, carry } = game.host;

  const piano = mover.item("piano").body;
  bodies.setMotion(piano, { linear: at(0, 0, 3) });
  game.run(5);
  assert.ok(mover.item("piano").value < 0.7 * pieceOf("piano").value);
  assert.equal(movers.hoist(), undefined);
  assert.ok(carry.get(piano));

  play(mover.walk(mover.placeOf("piano"), { near: 1.8 }));
  play(mover.grab("piano", at(0, 0, 0)));
  carry.drop();
  bodies.teleport(mover.item("books").body, { position: at(VAN.x, 1, VAN.rear + 2) });
  game.run(movers.secondsLeft() - 2);
  assert.equal(movers.job().outcome, null);
  game.run(3);
  assert.deepEqual(movers.job().outcome, { goods: 60, bonus: 0, secondsLeft: 0 });
});

Deno.test("a crew goes on from a save with its tally and its job, and without the absent", async () => {
  using crew = await gather(2, 3);
  const { game, play, movers: [host] } = crew, { bodies, movers } = game.host;
  const stow = (kind, index) => {
    const position = at(VAN.x, VAN.floor + pieceOf(kind).size.y / 2, VAN.rear + 0.5 + index);
    bodies.teleport(host.item(kind).body, { position });
  };

  movers.found({ id: "one", name: "The Ones" });
  stow("books", 0);
  for (const { kind, body } of movers.items()) {
    if (kind !== "books") {
      bodies.teleport(body, { position: at(-8 + 3 * KINDS.indexOf(kind), 150, -10) });
    }
  }
  play(host.until("the end of the job", () => movers.job().outcome));
  assert.deepEqual(movers.tally(), {
    id: "one",
    name: "The Ones",
    jobs: 1,
    earned: 120,
    best: 120,
  });

  movers.nextJob();
  game.run(0.5);
  stow("vase", 1);
  play(host.takeRope("Take the piano's rope", vec.add(HOIST.cleat, at(0.4, 0, 0))), host.wait(6));
  game.host.hauling.letGo();
  game.run(1);

  using later = await gather(1, 4, game.host.save());
  const room = later.game.host;
  assert.deepEqual([room.movers.tally(), room.movers.items()], [movers.tally(), movers.items()]);
  assert.ok(later.movers[0].item("vase").isLoaded);
  assert.ok([1, 2].includes(movers.secondsLeft() - room.movers.secondsLeft()));
  assert.deepEqual([room.players.waiting(), [...room.pawns.ids()].length], [[], 2]);

  assert.equal(room.names.seatOf(room.player), 0);

  later.play(later.movers[0].lowerPiano());
  assert.deepEqual([...crew.complaints, ...later.complaints], []);
});

Deno.test("the bot gets past a sofa that has been left in the doorway", async () => {
  for (const z of [-1.2, -0.6, 0, 0.6, 1.2]) {
    using crew = await gather(1);
    const { game, play, movers: [mover] } = crew, { bodies, hauling, pawns } = game.host;
    for (const body of bodies.ids()) {
      if (bodies.get(body).kind === "door") bodies.setMotion(body, { linear: at(0, 0, 5) });
    }
    game.run(2);

    const bot = botOf(game.host);
    bodies.teleport(mover.item("sofa").body, { position: at(2, 0.46, z) });
    play(mover.walk(vec.add(HOIST.cleat, at(0.4, 0, 0))));
    pawns.teleport(bot, at(2, 0, -4));
    play(mover.takeRope("Take the piano's rope", vec.add(HOIST.cleat, at(0.4, 0, 0))));
    play(mover.until("the bot at the rope", () => hauling.heldBy(bot)));
  }
});
