import { type BodyId, vec, type Vec3 } from "../../common/mod.ts";
import { type Assembly, findAssemblies, shareDrag } from "./assembly.ts";
import type { Masses } from "./masses.ts";
import type { Constraint } from "./constraint.ts";
import { Equations } from "./equations.ts";
import { addScaled, scale } from "../in_place.ts";
import type { TiedBody } from "./tied_body.ts";

/** Substeps a second while a constraint acts. */
const USUAL_RATE = 240, HIGHEST_RATE = 960;
/** The sags, in metres, at which the rate doubles and, after `RATE_HOLD` seconds, halves. */
const TOO_MUCH_SAG = 0.008, LITTLE_SAG = 0.001, RATE_HOLD = 0.5;

/** In metres: how far a blow that is seen coming may open a joint, if the rate allows. */
const MOST_GIVE = 0.04;

/** Seconds for which an island must touch nothing, before it takes its substeps alone. */
const CLEAR_SECONDS = 0.25;

/** Reeling and winching stall at this many times the weight of what they move. */
const REEL_STRENGTH = 4;
/** In m/s². A load has inertia and friction however weak gravity is. */
const LEAST_GRAVITY = 9.81;

/**
 * Reeling in overreach does work that nothing in the world paid for. So meanwhile, and for this many
 * seconds more, the whole island has drag, per second, and no pull takes a body beyond a speed, in
 * m/s more than its anchors have.
 */
const CALM_SECONDS = 1, CALM_DRAG = 3, CALM_SPEED = 6;

/** The most times that a substep is solved again for friction's sake. The next goes on from there. */
const MOST_REVISIONS = 8;

/** Dynamic bodies that constraints join. They are solved, woken and put to sleep together. */
export class Island {
  /** In kg: the most that has lain or stood on its bodies since it last slept. */
  cargo = 0;
  /** Whether a joint is among its constraints. */
  readonly isJointed: boolean;

  readonly #equations: Equations;
  readonly #assemblies: readonly Assembly[];
  readonly #substep = { seconds: 0, mass: 0, strength: 0, drag: 0 };
  /** The velocity that drag is against. */
  readonly #frame = vec.of();
  #rate = USUAL_RATE;
  #firmFor = 0;
  /** The substeps a second that it takes alone in this tick, or 0. */
  #ownRate = 0;
  /** Whether it was solved for the engine's step that is under way. */
  #isStepping = false;

  constructor(readonly bodies: readonly TiedBody[], readonly constraints: readonly Constraint[]) {
    this.#substep.mass = bodies.reduce((sum, body) => sum + body.mass, 0);
    this.isJointed = constraints.some(({ isJoint }) => isJoint);
    this.#assemblies = findAssemblies(constraints);

    // For each row, the first one that shares a body with it.
    const firstOn = new Map<TiedBody, number>(), first: number[] = [];
    for (const constraint of constraints) {
      const loads = loadsOf(constraint);
      for (const body of loads) if (!firstOn.has(body)) firstOn.set(body, first.length);
      const earliest = Math.min(...loads.map((body) => firstOn.get(body)!));
      first.push(...constraint.rows.map(() => earliest));
    }
    this.#equations = new Equations(constraints.flatMap(({ rows }) => rows), first);
  }

  /** Whether a rope is being shortened against enough tension to slow it. */
  get isLabouring(): boolean {
    const { strength } = this.#substep;
    return this.constraints.some(({ isReeling, force }) => isReeling && force > strength / 4);
  }

  /** Whether it has touched something lately. */
  get isTouching(): boolean {
    return this.bodies.some(({ clearFor }) => clearFor < CLEAR_SECONDS);
  }

  /** Wakes all of its bodies if any has reason to be awake, and says whether they are. */
  rouse(masses: Masses): boolean {
    let disturbed = false, awake = 0;
    for (const constraint of this.constraints) disturbed ||= constraint.isDisturbed;
    for (const body of this.bodies) {
      disturbed ||= body.disturbed;
      if (masses.isAwake(body.id)) awake++;
    }
    if (awake === 0) this.cargo = 0;
    if (!disturbed && awake === 0) return false;

    for (const body of this.bodies) {
      if (awake < this.bodies.length) masses.setAwake(body.id, true);
      if (disturbed) body.stillFor = 0;
      body.disturbed = false;
    }
    return true;
  }

  /**
   * Readies it for a blow at `speed`, in m/s, between one of its bodies and something else, of these
   * masses. That body is a spring of m / 2h² between the island and the other, and so gives way by
   * about speed · h · √(2M / m).
   */
  expectBlow(speed: number, mass: number, otherMass: number): void {
    const stopped = otherMass === Infinity ? this.#substep.mass : otherMass;
    const wanted = speed * Math.sqrt(2 * stopped / mass) / MOST_GIVE;
    while (this.#rate < Math.min(wanted, HIGHEST_RATE)) this.#doubleRate();
    if (wanted > this.#rate / 2) this.#firmFor = 0;
    for (const body of this.bodies) {
      body.clearFor = 0;
      body.disturbed = true;
    }
  }

  /**
   * The steps a second that it needs of the engine in the coming tick: none, unless something pulls
   * while it touches something. What lies on a hung body is unknown to the ropes, and sags them by
   * its share of the mass times g · h².
   */
  rateWanted(seconds: number, masses: Masses): number {
    let taut = false, sag = 0;
    for (const constraint of this.constraints) {
      taut ||= constraint.mayActWithin(seconds);
      if (constraint.force > 0) sag = Math.max(sag, constraint.sag);
    }

    this.#firmFor = sag < LITTLE_SAG ? this.#firmFor + seconds : 0;
    if (sag > TOO_MUCH_SAG && this.#rate < HIGHEST_RATE) this.#doubleRate();
    if (this.#firmFor > RATE_HOLD) {
      this.#rate = Math.max(this.#rate / 2, USUAL_RATE);
      this.#firmFor = 0;
    }
    const isClear = taut && this.#isClear(masses);
    this.#ownRate = isClear ? this.#rate : 0;
    return taut && !isClear ? this.#rate : 0;
  }

  /** Before a step of the engine. */
  solve(gravity: Vec3, seconds: number): void {
    const { bodies } = this, count = Math.ceil(seconds * this.#ownRate - 1e-6);
    this.#isStepping = true;
    if (count <= 1) return this.#solveSubstep(gravity, seconds);

    for (const { flight, expected } of bodies) flight.depart(expected, seconds, count);
    for (let done = 1; done <= count; done++) {
      this.#solveSubstep(gravity, seconds / count);
      for (const { flight } of bodies) flight.step(gravity, seconds / count, done === count);
    }
    for (const { flight } of bodies) flight.arrive(gravity, seconds);
  }

  /** After that step. */
  endStep(seconds: number): void {
    if (this.#isStepping) { for (const body of this.bodies) body.endStep(seconds); }
    this.#isStepping = false;
  }

  #doubleRate(): void {
    this.#rate *= 2;
    for (const constraint of this.constraints) constraint.shortenSubsteps(2);
  }

  /** Whether it has touched nothing lately, and no other body is about to strike it. */
  #isClear(masses: Masses): boolean {
    const { bodies } = this, isOwn = (other: BodyId) => bodies.some(({ id }) => id === other);
    return !this.isTouching &&
      bodies.every(({ id }) =>
        masses.neighbours(id).every((other) => isOwn(other) || !masses.isAwake(other))
      );
  }

  #solveSubstep(gravity: Vec3, seconds: number): void {
    const { bodies, constraints } = this, substep = this.#substep;
    const weight = (substep.mass + this.cargo) * Math.max(vec.length(gravity), LEAST_GRAVITY);
    const isCalmed = this.#countDownCalm(seconds);
    substep.seconds = seconds;
    substep.strength = REEL_STRENGTH * weight;
    substep.drag = isCalmed ? CALM_DRAG : 0;

    // Bodies are braced for the last substep's tensions. After a jolt, brace them for the new ones.
    if (this.#findForces(gravity)) this.#findForces(gravity);

    const topSpeed = isCalmed ? CALM_SPEED + this.#anchorSpeed() : Infinity;
    for (const constraint of constraints) constraint.apply(seconds);
    for (const body of bodies) body.write(gravity, seconds, topSpeed);
  }

  /** Says whether it is to be calmed. Bodies keep the time, since a cut makes new islands of them. */
  #countDownCalm(seconds: number): boolean {
    let left = 0;
    for (const body of this.bodies) left = Math.max(left, body.calmFor - seconds);
    if (this.constraints.some(({ isOutrun }) => isOutrun)) left = CALM_SECONDS;
    for (const body of this.bodies) body.calmFor = left;
    return left > 0;
  }

  /** In m/s: that of its fastest anchor, or of its heaviest body if it has no anchor. */
  #anchorSpeed(): number {
    let fastest = -1, heaviest = this.bodies[0];
    for (const { nodes } of this.constraints) {
      for (const node of nodes) {
        if (!node.load) fastest = Math.max(fastest, vec.length(node.velocity));
      }
    }
    for (const body of this.bodies) if (body.mass > heaviest.mass) heaviest = body;
    return fastest >= 0 ? fastest : heaviest.freeSpeed;
  }

  /** Says whether they are a jolt. */
  #findForces(gravity: Vec3): boolean {
    const { bodies, constraints } = this, substep = this.#substep, { seconds } = substep;

    for (const body of bodies) body.read();
    for (const constraint of constraints) constraint.measure(substep);
    for (const assembly of this.#assemblies) shareDrag(assembly);
    this.#findFrame();
    for (const body of bodies) body.predict(gravity, this.#frame, seconds);
    for (const constraint of constraints) constraint.formRows(substep);

    this.#equations.assemble();
    for (let revisions = 0, isStale = true; isStale; revisions++) {
      this.#equations.solve();
      isStale = false;
      if (revisions === MOST_REVISIONS) break;
      for (const constraint of constraints) if (constraint.reviseBounds()) isStale = true;
    }

    let isJolt = false;
    for (const constraint of constraints) if (constraint.takeForce(seconds)) isJolt = true;
    return isJolt;
  }

  /** The mean velocity of what it hangs from, or in free flight that of its centre of mass. */
  #findFrame(): void {
    const frame = vec.copy(vec.ZERO, this.#frame);
    let total = 0;
    for (const body of this.bodies) {
      addScaled(frame, body.anchorVelocity, 1);
      total += body.anchors;
    }
    for (const body of total === 0 ? this.bodies : []) {
      if (body.drag < 0) continue;
      addScaled(frame, body.motion.linear, body.mass);
      total += body.mass;
    }
    if (total > 0) scale(frame, 1 / total);
  }
}

/** The bodies that a constraint can move. */
export function loadsOf({ nodes }: Constraint): TiedBody[] {
  return [...new Set(nodes.flatMap(({ load }) => load ?? []))];
}

/** Groups constraints. Breadth-first order keeps neighbours close, and so the equations narrow. */
export function findIslands(constraints: readonly Constraint[]): Island[] {
  const actingOn = new Map<TiedBody, Constraint[]>();
  for (const constraint of constraints) {
    for (const body of loadsOf(constraint)) {
      if (!actingOn.has(body)) actingOn.set(body, []);
      actingOn.get(body)!.push(constraint);
    }
  }

  const islands: Island[] = [];
  for (const start of actingOn.keys()) {
    const bodies = new Set([start]), found = new Set<Constraint>();
    for (const body of bodies) {
      for (const constraint of actingOn.get(body)!) {
        found.add(constraint);
        for (const other of loadsOf(constraint)) bodies.add(other);
      }
      actingOn.delete(body);
    }
    islands.push(new Island([...bodies], [...found]));
  }
  return islands;
}
