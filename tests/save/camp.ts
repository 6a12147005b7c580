// A small game with one of most things that a save must hold.

import * as kit from "ropekit";
import { createPhysics } from "../physics/engines.ts";
import { at, box, scene } from "../scene.ts";
import { loggerInto } from "./readings.ts";

const { defineFeature, field } = kit;

export const BEAM = { x: 10, y: 5, radius: 0.3 };

export const journal = defineFeature({
  name: "journal",
  version: 1,
  setup: (net) => ({
    pages: net.table("pages", { row: { text: field.text(200), sketch: field.bytes(16) } }),
    secrets: net.table("secrets", {
      key: field.id(),
      row: { text: field.text(40) },
      audience: (player) => player,
    }),
  }),
});

/** `wait(key)` may hold the level back. */
export const features = (wait = (_key) => {}, gear = kit.standardGear) => [
  kit.ziplines(),
  kit.carry(),
  kit.joints(),
  kit.gear(gear),
  kit.interactables(),
  kit.triggers(),
  journal,
  kit.levels({
    load(key, { physics }) {
      const build = () =>
        physics.addStatic({
          shape: { kind: "cylinder", radius: BEAM.radius, height: 6 },
          position: at(BEAM.x, BEAM.y, 0),
          rotation: { x: Math.SQRT1_2, y: 0, z: 0, w: Math.SQRT1_2 },
        });
      return wait(key)?.then(build) ?? build();
    },
  }),
];

export const byName = (profile, waiting) =>
  waiting.find((saved) => saved.profile.name === profile.name);

export const OPTIONS = { game: "camp@1", profileFields: { name: field.text(24) }, reclaim: byName };

export async function floored(create = createPhysics) {
  const physics = await create();
  physics.addStatic({ shape: box(400, 1, 400), position: at(0, -0.5, 0) });
  return physics;
}

/** A solo room, which throws what it has logged when it is disposed. */
export async function solo({ engine, ...options } = {}) {
  const physics = await floored(engine), errors = [], logger = loggerInto(errors);
  const setup = { ...OPTIONS, features: features(), profile: { name: "first" }, physics, logger };
  const room = await kit.hostRoom({ ...setup, ...options });
  return Object.assign(room, {
    errors,
    [Symbol.dispose]() {
      room.close();
      physics.dispose();
      if (errors.length > 0) throw errors[0];
    },
  });
}

/** The room options of peers that come one after another under these names. */
export function named(...names) {
  return {
    ...OPTIONS,
    get profile() {
      return { name: names.shift() };
    },
  };
}

/** "first" hosts and holds a box, and "second" rides a zipline. A crate hangs over the beam. */
export async function pitchCamp() {
  const game = await scene({ features: features(), room: named("first", "second") });
  const { host, clients: [client] } = game, { bodies, ropes, joints, interactables } = host;
  host.levels.set("camp");
  game.run(1);

  const side = BEAM.radius + 0.03, top = BEAM.y + side;
  const crate = bodies.spawn({
    kind: "crate",
    shape: box(0.6),
    mass: 80,
    position: at(BEAM.x + side, 0.3, 0),
  });
  const hoist = ropes.spawn({
    from: at(7, 0.5, 0),
    via: [at(BEAM.x - side, top, 0), at(BEAM.x + side, top, 0)],
    to: { body: crate, point: at(0, 0.3, 0) },
  });
  ropes.setLength(hoist, ropes.get(hoist).length - 2);

  const door = bodies.spawn({ kind: "door", shape: box(1.2, 2, 0.08), position: at(-6, 1.1, 0) });
  joints.spawn({ kind: "hinge", body: door, point: at(-6.6, 1, 0), axis: at(0, 1, 0) });

  const held = host.carry.spawn({ kind: "box", shape: box(0.4), position: at(0, 0.2, -1) });
  const lever = interactables.spawn({ preset: "lever", position: at(-2, 1, 0) });
  interactables.host.use(lever);
  const gate = interactables.spawn({
    preset: "door",
    body: bodies.spawn({
      kind: "gate",
      shape: box(1, 2, 0.1),
      position: at(-9.5, 1, 0),
      kinematic: true,
    }),
    position: at(0.4, 0, 0),
    hinge: { point: at(-10, 0, 0) },
  });
  interactables.host.use(interactables.spawn({ preset: "pickup", position: at(-3, 1, 0) }));
  host.triggers.spawn({ shape: box(3), position: at(0, 1.5, 0) });
  const line = ropes.spawn({ preset: "zipline", from: at(2, 3, 0), to: at(2, 2.6, -60) });

  host.journal.pages.add({ text: "\ufeffDay one. ".repeat(12), sketch: Uint8Array.of(1, 2, 3) });
  for (const { id, profile } of host.players.list()) {
    host.journal.secrets.set(id, { text: `for ${profile.name}` });
    host.gear.host.give(host.pawns.of(id), profile.name === "first" ? "machete" : "grapple-gun");
  }
  game.run(4);

  host.carry.host.grab(host.pawns.own, held);
  host.ziplines.host.mount(client.pawns.own, line);
  bodies.setMotion(door, { angular: at(0, 1, 0) });
  interactables.host.use(gate);
  game.run(0.25);
  return Object.assign(game, { crate, hoist, door, held, line });
}
