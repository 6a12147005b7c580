// A hand that draws a point of a body toward a place, with no more than its strength.
//
// It is a soft constraint (Catto, "Soft Constraints", GDC 2011). With e the way from the point to the
// place, v the point's velocity against the place's after a step h, and ω the spring's rate, it asks that
//
//   v = β·e / h − γ·λ,   β = hω / (2 + hω),   γ = 1 / (m·hω·(2 + hω))
//
// which is a critically damped spring, stable at any step. The impulse λ is kept within strength · h.
// A hand at its limit could not stop what it had sped up, so it asks for no more than √(|e|·strength / m),
// the speed from which half of its strength stops the body at the place.
// Hands at their limit pull with a steady force, so a body would drift to and fro between them for
// ever. The side that is winning therefore eases off, by no more than the other side cancels.
//
// The wrists on one body are one motor, which turns it at the mean of their spins with a limited torque.
// It stores nothing, so holders who disagree cannot wind a body up. All are solved in turn, a few times over.

import { type BodyId, pose, quat, vec, type Vec3 } from "../../common/mod.ts";
import { field, type FieldsOf, TICK_SECONDS } from "../../net/mod.ts";
import { type ConstraintSolver, massesOf, type Motion, stillness } from "../../physics/mod.ts";
import { noteLoad } from "../contact/loads.ts";
import { MAX_SPEED } from "../settings.ts";
import type { PawnState } from "../state.ts";
import { matrixOf, solveWithin, transform } from "./bounded_solve.ts";
import { ropesOf } from "./links.ts";

/** In rad/s. A body that one hand can bear hangs g/ω² below it: 2.5 cm. */
const RATE = 20;
const ROUNDS = 8;

/** Per second: how quickly a body stops drifting between hands that pull against each other. */
const TUG_DAMPING = 4;

/** In metres: a wrist's greatest torque is the hand's strength at this arm. */
const WRIST = 0.25;

/** One hand's pull during one tick. */
export interface Spring {
  readonly body: BodyId;
  /** In the body's frame. */
  readonly point: Vec3;
  /** Where the point is to be after the tick, and how that place moves, in m/s. */
  readonly target: Vec3;
  readonly velocity: Vec3;
  /** How the wrist turns, in rad/s. */
  readonly spin: Vec3;
  /** In N. */
  readonly strength: number;
  /** The body that its pawn stands on. That bears what the hand lifts, so no rope or joint lets it lift itself. */
  readonly ground: BodyId | null;
}

/** What a hand gives a body's centre of mass, in N·s and N·m·s. */
interface Effort {
  readonly impulse: Vec3;
  readonly torque: Vec3;
}

/** What springs add to the motion of each body's centre of mass, over a tick. */
export type Pulls = Map<BodyId, Motion>;

export function springFields(): FieldsOf<Spring> {
  const body = field.id<BodyId>(), speed = field.vector({ step: 1 / 256, limit: MAX_SPEED });
  return {
    body,
    point: field.vector({ step: 1 / 1024 }),
    target: field.vector({ step: 1 / 1024 }),
    velocity: speed,
    spin: speed,
    strength: field.number({ step: 0.1, min: 0 }),
    ground: field.nullable(body),
  };
}

/** The spring a tick later, if its hand moves on as it did. */
export function carriedOn(spring: Spring): Spring {
  return { ...spring, target: vec.addScaled(spring.target, spring.velocity, TICK_SECONDS) };
}

export function solveSprings(
  state: PawnState,
  solver: ConstraintSolver,
  springs: readonly Spring[],
): Pulls {
  const { bodies } = state, pulls: Pulls = new Map();
  function add(body: BodyId, { linear, angular }: Motion): void {
    const sum = pulls.get(body) ?? stillness();
    pulls.set(body, {
      linear: vec.add(sum.linear, linear),
      angular: vec.add(sum.angular, angular),
    });
  }

  for (const body of new Set(springs.map(({ body }) => body))) {
    if (!bodies.seam.isSimulated(body)) continue;

    // In an order that every peer agrees on.
    const hands = springs.filter((spring) => spring.body === body)
      .sort(({ point: a }, { point: b }) => a.x - b.x || a.y - b.y || a.z - b.z);
    const { change, efforts } = solveBody(state, body, hands);
    add(body, change);

    hands.forEach(({ ground }, index) => {
      noteLoad(bodies, body, vec.length(efforts[index].impulse));
      const borne = reactionOn(state, solver, ground, body, efforts[index]);
      if (!borne) return;
      add(ground!, borne);
      noteLoad(bodies, ground!, vec.length(borne.linear) * bodies.get(ground!)!.mass);
    });
  }
  return pulls;
}

/**
 * What a pawn's ground gains by an effort of its hand on `body`. It bears the part that lifts. If the two
 * are tied together it bears all, so that the hand can move one against the other, but not both away.
 */
export function reactionOn(
  { bodies, physics }: PawnState,
  solver: ConstraintSolver,
  ground: BodyId | null,
  body: BodyId,
  { impulse, torque }: Effort,
): Motion | undefined {
  if (ground === null || !bodies.seam.isSimulated(ground)) return undefined;
  const { centre, speedBy, spinBy } = inertiaOf({ bodies, physics }, ground);

  const tie = solver.islands.find((island) =>
    [ground, body].every((each) => island.bodies.some(({ id }) => id === each))
  );
  if (tie) {
    // A joint hands the torque back within the step. A rope does not, and the ground would spin.
    const { position } = massesOf(physics).pose(body, pose.identity());
    const turning = ropesOf(tie).length > 0
      ? vec.ZERO
      : vec.add(torque, vec.cross(vec.subtract(position, centre.position), impulse));
    return { linear: speedBy(vec.scale(impulse, -1)), angular: spinBy(vec.scale(turning, -1)) };
  }
  const down = vec.normalize(physics.gravity), lift = -vec.dot(impulse, down);
  return lift > 0 ? { linear: speedBy(vec.scale(down, lift)), angular: vec.ZERO } : undefined;
}

/** Before a step of the engine that is this share of the tick. A rope then feels a steady force. */
export function applyPulls({ bodies, physics }: PawnState, pulls: Pulls, share = 1): void {
  for (const [body, change] of pulls) {
    if (!bodies.seam.isSimulated(body)) continue;
    const masses = massesOf(physics), { linear, angular } = masses.motion(body, stillness());
    masses.setMotion(body, {
      linear: vec.addScaled(linear, vec.limit(change.linear, MAX_SPEED), share),
      angular: vec.addScaled(angular, change.angular, share),
    });
  }
}

/** How a body's centre of mass answers an impulse and a torque, as it now lies. */
function inertiaOf({ bodies, physics }: Pick<PawnState, "bodies" | "physics">, body: BodyId) {
  const masses = massesOf(physics),
    { mass } = bodies.get(body)!,
    { freedom } = masses.carriage(body);
  const centre = masses.pose(body, pose.identity()), { rotation } = centre;
  const inverseInertia = masses.inverseInertia(body, vec.of());

  const speedBy = (impulse: Vec3) => times(vec.scale(impulse, 1 / mass), freedom.linear);
  function spinBy(torque: Vec3): Vec3 {
    const own = times(quat.rotateBack(rotation, times(torque, freedom.angular)), inverseInertia);
    return times(quat.rotate(rotation, own), freedom.angular);
  }
  return { centre, speedBy, spinBy };
}

function solveBody(
  state: PawnState,
  body: BodyId,
  springs: readonly Spring[],
): { change: Motion; efforts: Effort[] } {
  const { bodies, physics } = state, masses = massesOf(physics), { mass } = bodies.get(body)!;
  const { freedom, centreOfMass } = masses.carriage(body);
  const { centre, speedBy, spinBy } = inertiaOf(state, body), { rotation } = centre;

  const before = masses.motion(body, stillness());
  const coasting = vec.add(before.linear, speedBy(vec.scale(physics.gravity, mass * TICK_SECONDS)));
  let linear = coasting, angular = before.angular;

  const step = TICK_SECONDS * RATE, softness = 1 / (mass * step * (2 + step));
  const hands = springs.map(({ point, target, velocity, strength }) => {
    const arm = quat.rotate(rotation, vec.subtract(point, centreOfMass));
    const place = vec.addScaled(target, velocity, -TICK_SECONDS);
    const error = vec.subtract(place, vec.add(centre.position, arm));
    const closing = vec.limit(
      vec.scale(error, RATE / (2 + step)),
      Math.sqrt(vec.length(error) * strength / mass),
    );
    const response = matrixOf((impulse) =>
      vec.addScaled(
        vec.add(speedBy(impulse), vec.cross(spinBy(vec.cross(arm, impulse)), arm)),
        impulse,
        softness,
      )
    );
    const most = strength * TICK_SECONDS;
    return { arm, wanted: vec.add(velocity, closing), response, most, given: vec.ZERO };
  });

  const spin = mean(springs.map(({ spin }) => spin));
  const mostTwist = WRIST * hands.reduce((sum, { most }) => sum + most, 0);
  // A locked axis answers nothing, and is asked nothing. Any response there keeps the rows solvable.
  const locked = vec.subtract(vec.of(1, 1, 1), freedom.angular);
  const twistResponse = matrixOf((torque) => vec.add(spinBy(torque), times(torque, locked)));
  let twist = vec.ZERO;

  for (let round = 0; round < ROUNDS; round++) {
    for (const hand of hands) {
      const { arm, wanted, response, most, given } = hand;
      const moving = vec.addScaled(vec.add(linear, vec.cross(angular, arm)), given, softness);
      hand.given = solveWithin(
        response,
        vec.add(vec.subtract(wanted, moving), transform(response, given)),
        most,
      );

      const more = vec.subtract(hand.given, given);
      linear = vec.add(linear, speedBy(more));
      angular = vec.add(angular, spinBy(vec.cross(arm, more)));
    }

    const untwisted = vec.subtract(angular, spinBy(twist));
    const lack = times(vec.subtract(spin, untwisted), freedom.angular);
    twist = solveWithin(twistResponse, lack, mostTwist);
    angular = vec.add(untwisted, spinBy(twist));
  }

  const impulses = hands.map(({ given }) => given);
  const opposed = impulses.reduce((sum, each) => sum + vec.length(each), 0) -
    vec.length(impulses.reduce(vec.add));
  const drift = vec.subtract(linear, mean(springs.map(({ velocity }) => velocity)));
  const easing = vec.limit(vec.scale(drift, mass * TUG_DAMPING * TICK_SECONDS), opposed / 2);
  linear = vec.subtract(linear, speedBy(easing));

  return {
    change: {
      linear: vec.subtract(linear, coasting),
      angular: vec.subtract(angular, before.angular),
    },
    efforts: hands.map(({ arm, given }) => ({
      impulse: given,
      torque: vec.addScaled(vec.cross(arm, given), twist, 1 / hands.length),
    })),
  };
}

function mean(all: readonly Vec3[]): Vec3 {
  return vec.scale(all.reduce(vec.add), 1 / all.length);
}

function times(a: Vec3, b: Vec3): Vec3 {
  return vec.of(a.x * b.x, a.y * b.y, a.z * b.z);
}
