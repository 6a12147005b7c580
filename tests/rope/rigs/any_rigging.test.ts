import assert from "node:assert/strict";
import { hauling, RopekitError, swings } from "../../../mod.ts";
import { at, box, FAR } from "../../scene.ts";
import { assertBelow, drawn } from "../rope_scene.ts";
import { forSeeds, hostOf, rigScene, someBeam } from "./rig.ts";

const PRESETS = {
  sling: { bearsBodies: true, wrapFriction: 0.3 },
  twine: { breakingTension: 1500, collidesWithBodies: true },
};

/** One of a host's calls on its ropes and bodies, with any arguments that are in range. */
function meddle({ bodies, pawns, ropes, swings }, { between, spread, pick }) {
  const point = () => at(between(-4, 4), between(0.5, 8), between(-4, 4));
  const rope = () => pick([...ropes.ids()]), body = () => pick([...bodies.ids()]);
  const pawn = () => pick([...pawns.ids()]), end = () => pick(["from", "to"]);
  const share = () => pick([0, 1, 0.5, between(0, 1), between(0, 1)]);
  const fixing = () => pick([point(), { body: body(), point: at(0, 0.2, 0) }]);
  const place = () => pick([fixing(), { rope: rope(), at: share() }]);
  const anchor = () => pick([place(), place(), place(), { moving: point() }, { pawn: pawn() }]);
  const some = (make) => Array.from({ length: pick([0, 0, 1, 3]) }, make);
  const spawn = () =>
    ropes.spawn({
      preset: pick(["rope", "cable", "rubber", "swing", "sling", "twine"]),
      from: anchor(),
      to: pick([anchor(), anchor(), { free: point() }]),
      via: some(point),
      through: some(fixing),
      segments: pick([undefined, 1, 3, 40]),
    });

  pick([
    spawn,
    spawn,
    () => bodies.spawn({ shape: box(between(0.2, 1.2)), mass: spread(1, 1000), position: point() }),
    () => bodies.remove(body()),
    () => bodies.teleport(body(), { position: point() }),
    () => ropes.remove(rope()),
    () => ropes.tie(rope(), end(), anchor()),
    () => ropes.untie(rope(), end()),
    () => ropes.pin(rope(), place(), { at: share() }),
    () => ropes.pin(rope(), place(), { at: share() }),
    () => ropes.unpin(rope(), { at: pick(ropes.get(rope())?.heldAt ?? [0.5]) }),
    () => ropes.host.cut(rope(), { at: share() }),
    () => ropes.setLength(rope(), spread(0.2, 30)),
    () => ropes.moveAnchor(rope(), end(), point()),
    () => swings.host.takeHold(pawn(), rope()) && swings.host.letGo(pawn()),
  ])();
}

Deno.test("any rigging stays finite and whole on every peer, through a change of host", () =>
  forSeeds(3, async (dice) => {
    const spawn = (index) => at(index, 0, 2), more = [hauling(), swings()];
    const options = { clients: 2, link: FAR, presets: PRESETS, more, spawn };
    using game = await rigScene([someBeam(dice, 4).piece], {}, options);

    for (let round = 0; round < 120; round++) {
      if (round === 80) {
        game.host.close();
        game.run(2);
      }
      const host = hostOf(game);
      try {
        meddle(host, dice);
      } catch (error) {
        if (!(error instanceof RopekitError)) throw error;
      }
      game.run(dice.pick([0, 1, 10]) / 60);

      for (const rope of host.ropes.ids()) {
        const { from, to } = host.ropes.get(rope);
        for (const end of [from, to].filter(({ kind }) => kind === "rope")) {
          assert.ok(host.ropes.get(end.rope).heldAt.some((at) => Math.abs(at - end.at) < 0.06));
        }
        assert.ok(Number.isFinite(host.ropes.tension(rope)));
        for (const { x, y, z } of drawn(host, rope)) assertBelow(Math.hypot(x, y, z), 300);
      }
    }

    const host = hostOf(game), client = game.clients.find((room) => room !== host);
    game.run(1);
    for (const rope of client.ropes.ids()) {
      for (const { x, y, z } of drawn(client, rope)) assertBelow(Math.hypot(x, y, z), 300);
    }
    for (const rope of [...host.ropes.ids()]) host.ropes.remove(rope);
    game.run(1);
    assert.deepEqual([...client.ropes.ids()], []);
  }));
