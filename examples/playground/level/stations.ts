// What the host sets out, and sets out again after it has been cut or lost.

import type { BodyId, Shape, Vec3 } from "ropekit";
import { at } from "./ground.ts";
import { door, drawbridge, ragdoll } from "./jointed.ts";
import { box, type Kit, type Pieces } from "./pieces.ts";
import { bridge, cargoNet, hoist } from "./rigs.ts";
import { sofa } from "./sofa.ts";
import { BALL_CLEAT, DRAPE_CLEAT, GANTRIES, HOISTS, SWING_HOOK } from "./structures.ts";

const CRATES = {
  light: { side: 0.55, mass: 5 },
  medium: { side: 0.65, mass: 20 },
  heavy: { side: 0.8, mass: 45 },
};

function crate({ carry }: Kit, preset: keyof typeof CRATES, base: Vec3): BodyId {
  const { side, mass } = CRATES[preset], position = { ...base, y: base.y + side / 2 };
  return carry.spawn({
    preset,
    kind: `${preset}-crate`,
    shape: box(side, side, side),
    mass,
    position,
  });
}

function loose(preset: keyof typeof CRATES, base: Vec3): (kit: Kit) => Pieces {
  return (kit) => ({ bodies: [crate(kit, preset, base)], ropes: [] });
}

/** A crate `drop` metres of rope below a hook. */
function hung(kit: Kit, preset: string, hook: Vec3, drop: number): Pieces {
  const { side } = CRATES.medium;
  const body = crate(kit, "medium", { ...hook, y: hook.y - drop - side });
  const rope = kit.ropes.spawn({ preset, from: hook, to: { body, point: at(0, side / 2, 0) } });
  return { bodies: [body], ropes: [rope] };
}

/** The ball is held back by a rope, above a tower of crates. */
function wreckingBall(kit: Kit): Pieces {
  const { hook, ground } = GANTRIES.ball, radius = 0.8, arm = 5.9, raised = 0.9;
  const body = kit.bodies.spawn({
    kind: "ball",
    shape: { kind: "sphere", radius },
    mass: 300,
    position: at(hook.x, hook.y - arm * Math.cos(raised), hook.z + arm * Math.sin(raised)),
  });

  const eye = at(0, radius * Math.cos(raised), -radius * Math.sin(raised));
  const chain = kit.ropes.spawn({ preset: "cable", from: hook, to: { body, point: eye } });
  const tether = kit.ropes.spawn({ from: BALL_CLEAT, to: { body, point: at(0, -0.16, 0.78) } });

  const { side } = CRATES.light;
  const tower = [[-1, 0], [0, 0], [1, 0], [-0.5, 1], [0.5, 1], [0, 2]].map(([across, row]) =>
    crate(kit, "light", at(hook.x + across * (side + 0.04), ground + row * side, hook.z - 0.8))
  );
  return { bodies: [body, ...tower], ropes: [tether, chain] };
}

/** A tray whose rope gives way under too many crates. */
function tray({ bodies, ropes }: Kit): Pieces {
  const { hook, ground } = GANTRIES.tray;
  const rims = [-0.85, 0.85].flatMap((edge) => [
    { shape: box(1.8, 0.25, 0.1), position: at(0, 0.15, edge) },
    { shape: box(0.1, 0.25, 1.6), position: at(edge, 0.15, 0) },
  ]);
  const shape: Shape = { kind: "compound", children: [{ shape: box(1.7, 0.12, 1.7) }, ...rims] };

  const body = bodies.spawn({
    kind: "tray",
    shape,
    mass: 30,
    position: { ...hook, y: ground + 0.7 },
  });
  const rope = ropes.spawn({ preset: "frayed", from: hook, to: { body, point: at(0, 2.2, 0) } });
  return { bodies: [body], ropes: [rope] };
}

/** It starts out straight, above the beam, and falls across it. */
function drapedRope({ ropes }: Kit): Pieces {
  const to = { free: at(DRAPE_CLEAT.x + 5.2, DRAPE_CLEAT.y + 3.7, DRAPE_CLEAT.z) };
  return { bodies: [], ropes: [ropes.spawn({ preset: "hawser", from: DRAPE_CLEAT, to })] };
}

function zipline({ ropes }: Kit): Pieces {
  const [from, to] = [GANTRIES.ziplineTop.hook, GANTRIES.ziplineFoot.hook];
  return { bodies: [], ropes: [ropes.spawn({ preset: "zipline", from, to })] };
}

function swing({ ropes }: Kit): Pieces {
  const to = { free: { ...SWING_HOOK, y: 2.2 } };
  return { bodies: [], ropes: [ropes.spawn({ preset: "swing", from: SWING_HOOK, to })] };
}

export const STATIONS = {
  hangingCrate: (kit) => hung(kit, "rope", GANTRIES.crate.hook, 2.6),
  lightCrate: loose("light", at(1, 0, 1.5)),
  spareCrate: loose("light", at(6.2, 0, 1.2)),
  mediumCrate: loose("medium", at(6.9, 0, 2)),
  heavyCrate: loose("heavy", at(7.3, 0, 0.9)),
  sofa,
  cargoNet,
  pulley: (kit) => hoist(kit, HOISTS.pulley),
  tackle: (kit) => hoist(kit, HOISTS.tackle),
  drawbridge,
  door,
  ragdoll,
  zipline,
  wreckingBall,
  tray,
  firstLoad: loose("medium", at(0.8, -4, -41.5)),
  secondLoad: loose("medium", at(6.8, -4, -41.6)),
  thirdLoad: loose("heavy", at(7.6, -4, -42.5)),
  rubberCord: (kit) => hung(kit, "rubber", GANTRIES.rubber.hook, 2),
  drapedRope,
  bridge,
  swing,
} satisfies Record<string, (kit: Kit) => Pieces>;

export type Station = keyof typeof STATIONS;
