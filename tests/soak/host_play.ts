// What the host's game code does: it keeps the yard stocked, meddles, and spawns in bursts.

import { at, box } from "../scene.ts";
import { BEAM, idsOfKind, RUBBLE } from "./game.ts";

const somewhere = (dice, y = 0) => at(dice.between(-3, 3), y, dice.between(-3, 3));

const ropesOf = ({ ropes }) => [...ropes.ids()].map((rope) => ropes.get(rope));
const isStrung = ({ from, to }) => from.kind !== "free" && to.kind !== "free";

/** A crate on a winch, which hangs straight down or leads over the beam. */
function rigWinch(host, dice, isWrapped) {
  for (const body of idsOfKind(host, `load ${isWrapped}`)) host.bodies.remove(body);

  const z = isWrapped ? -3 : 3, side = BEAM.radius + 0.03, top = BEAM.y + side;
  const body = host.bodies.spawn({
    kind: `load ${isWrapped}`,
    shape: box(0.6),
    mass: dice.scale(5, 200),
    position: at(BEAM.x + (isWrapped ? side : 2), 0.3, z),
  });
  const rope = host.ropes.spawn({
    to: { body, point: at(0, 0.3, 0) },
    ...isWrapped
      ? { from: at(3, 0.5, z), via: [at(BEAM.x - side, top, z), at(BEAM.x + side, top, z)] }
      : { from: at(BEAM.x + 2, 4, z) },
  });
  host.machines.winches.set(rope, { length: host.ropes.get(rope).length });
}

/** A door, a jointed pair on a rope, and things to push and lift, all in the players' way. */
function furnish(host, dice) {
  const { bodies, joints, ropes } = host, lacks = (kind) => idsOfKind(host, kind).length === 0;
  const damping = { linear: 0.5, angular: 2 };

  if (lacks("door")) {
    const body = bodies.spawn({
      kind: "door",
      shape: box(1.2, 2, 0.08),
      position: at(-2, 1.1, -1),
      damping,
    });
    joints.spawn({
      kind: "hinge",
      body,
      point: at(-2.6, 1, -1),
      axis: at(0, 1, 0),
      limits: { min: -2, max: 2 },
    });
  }
  if (lacks("flail")) {
    const [to, body] = [1.8, 1.2].map((y) =>
      bodies.spawn({ kind: "flail", shape: box(0.2, 0.5, 0.2), position: at(2, y, 1), damping })
    );
    joints.spawn({ kind: "ball", body, to, point: at(2, 1.5, 1), cone: 1 });
    ropes.spawn({ from: at(2, 4, 1), to: { body: to, point: at(0, 0.25, 0) } });
  }
  if (lacks("sofa")) {
    host.carry.spawn({
      kind: "sofa",
      preset: "furniture",
      shape: box(0.8, 0.7, 2),
      mass: dice.scale(20, 90),
      position: somewhere(dice, 0.4),
    });
  }
  if (idsOfKind(host, "prop").length < 3) {
    const shape = dice.pick([box(0.8), { kind: "sphere", radius: 0.4 }]);
    bodies.spawn({
      kind: "prop",
      shape,
      mass: dice.scale(1, 60),
      position: somewhere(dice, 0.5),
      damping,
    });
  }
}

function restock(host, dice) {
  const { ropes, pawns, bodies, machines } = host, infos = ropesOf(host), x = dice.between(-2, 2);

  for (const { id: player } of host.players.list()) {
    if (pawns.of(player) !== null) continue;
    const pawn = pawns.spawn({ player, position: somewhere(dice) });
    host.gear.host.give(pawn, dice.pick(["machete", "grapple-gun"]));
  }

  if (!infos.some((info) => info.mode === "zipline" && isStrung(info))) {
    ropes.spawn({ preset: "zipline", from: at(x, 3, 4), to: at(x, 2.6, -7) });
  }
  if (!infos.some(({ mode, from }) => mode === "swing" && from.kind === "world")) {
    ropes.spawn({ preset: "swing", from: at(x, 6, 0), to: { free: at(x, 1.5, 0) } });
  }
  if (!infos.some(({ from, to }) => from.kind === "pawn" && to.kind === "pawn")) {
    const [from, to] = [dice.pick(pawns.ids()), dice.pick(pawns.ids())];
    if (from !== to) ropes.spawn({ from: { pawn: from }, to: { pawn: to }, length: 6 });
  }

  const wound = [...machines.winches.ids()].map((rope) => ropes.get(rope)?.to.body);
  for (const isWrapped of [false, true]) {
    const [load] = idsOfKind(host, `load ${isWrapped}`);
    if (load === undefined || !wound.includes(load)) rigWinch(host, dice, isWrapped);
  }

  if ([...host.carry.ids()].length < 2) {
    const preset = dice.pick(["light", "medium", "heavy"]);
    host.carry.spawn({ preset, shape: box(0.4), position: somewhere(dice, 0.3) });
  }
  if (machines.lifts.size === 0) {
    const lift = bodies.spawn({ shape: box(2, 0.2, 2), kinematic: true, position: at(-5, 1, 0) });
    machines.lifts.set(lift, {});
  }
  if ([...host.interactables.ids()].length === 0) {
    for (const preset of ["toggle", "hold"]) {
      host.interactables.spawn({ preset, position: somewhere(dice, 1) });
    }
    host.triggers.spawn({ shape: box(3), position: at(0, 1.5, 0) });
  }

  if (host.joints) furnish(host, dice);

  // Pieces would pile up, and each costs time.
  const pieces = [...ropes.ids()].filter((rope) => !isStrung(ropes.get(rope)));
  for (const rope of pieces.slice(0, -3)) ropes.remove(rope);
}

const MEDDLING = [
  (host, dice, { rope }) =>
    host.ropes.get(rope)?.length > 3 && host.ropes.host.cut(rope, { at: dice.between(0.3, 0.7) }),
  (host, _, { rope }) => rope && host.ropes.remove(rope),
  (host, dice) => host.ropes.setWind(at(dice.between(-3, 3), 0, 0)),
  (host, _, { crate }) => crate && host.bodies.remove(crate),
  (host, dice, { crate }) => crate && host.bodies.teleport(crate, { position: somewhere(dice, 1) }),
  (host, _, { pawn, rope }) => pawn && rope && host.ziplines.host.mount(pawn, rope),
  (host, _, { pawn, crate }) => pawn && crate && host.carry.host.grab(pawn, crate),
  (host, dice, { pawn }) => pawn && host.pawns.teleport(pawn, somewhere(dice)),
  (host, _, { pawn }) => pawn && host.pawns.remove(pawn),
];

/** Replaces the last burst by another: bodies, or text. */
function burst(host, dice, note) {
  const { bodies, ledger: { notes } } = host, count = Math.round(dice.scale(100, 1000));

  if (dice.chance(0.5)) {
    note(`the host spawns ${count} bodies`);
    for (const body of idsOfKind(host, RUBBLE)) bodies.remove(body);
    for (let n = 0; n < count; n++) {
      const position = at(n % 40 - 20, 0.25, 20 + Math.floor(n / 40));
      bodies.spawn({ kind: RUBBLE, shape: box(0.5), kinematic: true, position });
    }
  } else {
    note(`the host writes ${count} notes`);
    for (const id of [...notes.ids()]) notes.remove(id);
    for (let n = 0; n < count; n++) notes.add({ text: dice.random().toFixed(15).repeat(4) });
  }
}

/** One frame of it. */
export function playHost(host, dice, note) {
  if (host.levels.key === null || dice.every(60)) {
    note("the host sets a level");
    host.levels.set("yard");
  }
  if (host.levels.status !== "ready") return;

  if (dice.every(0.3)) restock(host, dice);
  if (dice.every(5)) burst(host, dice, note);
  if (dice.every(1)) {
    dice.pick(MEDDLING)(host, dice, {
      rope: dice.pick(host.ropes.ids()),
      crate: dice.pick(host.carry.ids()),
      pawn: dice.pick(host.pawns.ids()),
    });
  }
}

/** Stops all that would go on moving. */
export function quietenHost({ machines: { winches, lifts }, ropes }) {
  for (const table of [winches, lifts]) for (const id of [...table.ids()]) table.remove(id);
  ropes.setWind(at());
}
