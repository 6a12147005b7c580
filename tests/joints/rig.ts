// What the seeded families of jointed things share.

import assert from "node:assert/strict";
import { pose, quat, vec } from "../../common/mod.ts";
import { joints } from "../../mod.ts";
import { at, box, scene } from "../scene.ts";

export { forSeeds, G, hostOf } from "../rope/rigs/rig.ts";

export const X = at(1, 0, 0), Y = at(0, 1, 0), Z = at(0, 0, 1);

export function jointScene({ features = [], ...options } = {}) {
  return scene({ clients: 0, spawn: null, features: [joints(), ...features], ...options });
}

export function anyRotation({ between }) {
  const [x, y, z, w] = [0, 0, 0, 0].map(() => between(-1, 1));
  return quat.normalize({ x, y, z, w });
}

export const anyHeading = ({ between }) => quat.fromAxisAngle(Y, between(-Math.PI, Math.PI));

/** Builds in a frame of its own: positions, rotations, points and axes are given in that. */
export function site(room, position, rotation = quat.IDENTITY) {
  const point = (local) => pose.toWorld({ position, rotation }, local);
  const direction = (local) => quat.rotate(rotation, local);
  return {
    point,
    direction,
    local: (world) => pose.toLocal({ position, rotation }, world),
    body: (shape, mass, local, { rotation: turn = quat.IDENTITY, ...more } = {}) =>
      room.bodies.spawn({
        shape,
        mass,
        position: point(local),
        rotation: quat.multiply(rotation, turn),
        ...more,
      }),
    joint: (kind, body, to, local, axis, more = {}) =>
      room.joints.spawn({ kind, body, to, point: point(local), axis: direction(axis), ...more }),
  };
}

/** In metres: how far the widest of a room's joints is open. */
export function widestGap(room) {
  let widest = 0;
  for (const joint of room.joints.ids()) {
    const { kind, body, to, bodyFrame, toFrame } = room.joints.get(joint);
    const point = pose.toWorld(room.bodies.pose(body), bodyFrame.position);
    const gap = pose.toLocal(
      toFrame,
      to === null ? point : pose.toLocal(room.bodies.pose(to), point),
    );
    widest = Math.max(widest, kind === "slider" ? Math.hypot(gap.y, gap.z) : vec.length(gap));
  }
  return widest;
}

export function assertBelow(actual, most, what) {
  if (Deno.env.get("FIGURES")) {
    console.log(`${what}: ${actual.toPrecision(3)} of ${most.toPrecision(3)}`);
  }
  assert.ok(actual <= most, `${what} is ${actual}; at most ${most} is allowed`);
}

export function assertWithin(actual, expected, share, what) {
  assertBelow(Math.abs(actual / expected - 1), share, `the error of ${what}`);
}

/** Runs until every body sleeps, and returns the seconds that took. */
export function runToRest(game, room, most, each) {
  let seconds = 0;
  do {
    game.run(0.25, each);
    seconds += 0.25;
  } while (seconds <= most && ![...room.bodies.ids()].every((body) => room.bodies.isResting(body)));
  assertBelow(seconds, most, "the time until it sleeps");
  return seconds;
}

/** The mean time between a signal's upward passes through `level`. */
export function periodOf(samples, level) {
  const passes = samples.flatMap((value, tick) => {
    const last = samples[tick - 1];
    return last < level && value >= level ? [(tick - (value - level) / (value - last)) / 60] : [];
  });
  assert.ok(passes.length >= 3, `it swung ${passes.length} times`);
  return (passes.at(-1) - passes[0]) / (passes.length - 1);
}

/** Eleven parts, standing upright with their feet at the site's origin. It weighs 70 kg at scale 1. */
export function ragdoll({ body, joint }, size = 1, density = 1) {
  const place = (x, y) => at(x * size, y * size, 0), kg = density * size ** 3;
  const limb = (radius, height, mass, x, y) =>
    body({ kind: "capsule", radius: radius * size, height: height * size }, mass * kg, place(x, y));
  const down = at(0, -1, 0), twist = { min: -0.5, max: 0.5 };

  const pelvis = body(box(0.32 * size, 0.2 * size, 0.2 * size), 11 * kg, place(0, 1));
  const chest = body(box(0.34 * size, 0.4 * size, 0.2 * size), 24 * kg, place(0, 1.32));
  const head = body({ kind: "sphere", radius: 0.11 * size }, 5 * kg, place(0, 1.67));
  joint("ball", chest, pelvis, place(0, 1.11), Y, { cone: 0.5, limits: twist });
  joint("ball", head, chest, place(0, 1.54), Y, { cone: 0.6, limits: twist });

  const [left, right] = [-1, 1].map((side) => {
    const arm = limb(0.045, 0.3, 2, 0.24 * side, 1.35),
      hand = limb(0.04, 0.32, 1.5, 0.24 * side, 1.04);
    const thigh = limb(0.07, 0.44, 7.5, 0.1 * side, 0.68),
      foot = limb(0.055, 0.46, 4, 0.1 * side, 0.23);
    joint("ball", arm, chest, place(0.24 * side, 1.48), at(side, -0.5, 0), { cone: 2 });
    joint("hinge", hand, arm, place(0.24 * side, 1.2), X, { limits: { min: 0, max: 2.4 } });
    joint("ball", thigh, pelvis, place(0.1 * side, 0.9), down, { cone: 1.2, limits: twist });
    joint("hinge", foot, thigh, place(0.1 * side, 0.46), X, { limits: { min: -2.3, max: 0 } });
    return { arm, hand, thigh, foot };
  });
  return { pelvis, chest, head, left, right, mass: 70 * kg };
}

/** Four wheels on the site's ground. A positive speed about their axles drives it along +X. */
export function cart({ body, joint }, { mass, wheelMass, radius, shape = "cylinder" }) {
  const chassis = body(box(6 * radius, 0.6 * radius, 3 * radius), mass, at(0, 1.2 * radius, 0));
  const wheel = shape === "sphere"
    ? { kind: shape, radius }
    : { kind: shape, radius, height: radius / 2 };
  const rotation = quat.fromAxisAngle(X, Math.PI / 2), wheels = [], axles = [];
  for (const [x, z] of [[-1, -1], [-1, 1], [1, -1], [1, 1]]) {
    const hub = at(2.2 * radius * x, radius, 2.6 * radius * z);
    wheels.push(body(wheel, wheelMass, hub, { rotation, friction: 1 }));
    axles.push(joint("hinge", wheels.at(-1), chassis, hub, at(0, 0, -1)));
  }
  return { chassis, wheels, axles };
}
