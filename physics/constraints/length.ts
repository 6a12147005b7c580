// A rope's one rule: the spans between its nodes add up to no more than its length.
//
//   C = Σ |xₖ₊₁ − xₖ| − L ≤ 0
//
// With uₖ the unit vector of span k, node k is pulled along uₖ − uₖ₋₁. So an end feels the tension,
// and a pulley or a bend on a body feels it from both sides. Over a substep h, with Δv the velocity of
// one end of a span against the other:
//
//   C(t + h) = C − h·J·v + h² · Σ |Δv across the span|² / 2|span|
//
// The last term is what a swing adds. Without it each substep would drift outward, and the pull that
// put that right would take energy from the swing.

import { clamp, type PawnId, vec } from "../../common/mod.ts";
import { type Capstan, findCapstans } from "./capstan.ts";
import type { Constraint, Substep } from "./constraint.ts";
import { addScaled, scale } from "../in_place.ts";
import { type Drive, Motor } from "./motor.ts";
import type { Node, NodeDefinition } from "./node.ts";
import { Row } from "./row.ts";
import type { ConstraintSolver } from "./solver.ts";

/**
 * Even steel stretches, by this many metres for each m/s² on its island's whole mass: 0.1 mm at
 * rest. That shares a load evenly among ropes when fewer would do, as under a plank's four corners.
 */
export const LEAST_STRETCH = 1e-5;

/** The most, in metres, that is pulled back from at full strength. The motor lends the rest. */
const MOST_ERROR = 0.05;
/** The error, in metres, that a substep may add with no push from the engine to account for it. */
const ERROR_FROM_ROUNDING = 0.0002;
/** In m/s: an error that shrinks faster has stopped its load, and would go on to toss it. */
const FASTEST_RECOIL = 0.3;
/** A cord that is suddenly stretched pulls at once, with at most the energy for this many m/s. */
const MOST_SNAP = 10;
/** A cord can be drawn tight with this many newtons more than its load needs, as a sling is. */
const CORD_STRENGTH = 1000;

/** In metres: a rope this near to taut counts as taut, and a shorter span counts as this long. */
const NEARLY_TAUT = 0.02, SHORTEST_SPAN = 0.01;
/** In metres: a node between the ends that moves by less only follows the loads, and wakes none. */
const LEAST_SHIFT = 0.001;
/** As a share of a row's mobility. It keeps two capstans that hold the same rope solvable. */
const CAPSTAN_SOFTNESS = 1e-4;

export interface LengthDefinition {
  /** In order. The motor is at the first. */
  readonly nodes: readonly NodeDefinition[];
  /** In metres, unstretched. */
  readonly length: number;
  /** In m/N. */
  readonly compliance: number;
  /** Of stretching, as a share of critical damping. */
  readonly damping: number;
  /** The share of their speed that the bodies which hang by it lose each second. */
  readonly drag: number;
  /** In N: the tension at which it slips. */
  readonly maxForce: number;
  /** Makes it a pair of hands, whose changes of length are no winch. */
  readonly drive?: Drive;
  readonly hands?: {
    readonly pawn: PawnId;
    /** The metres of `length` that are only what its arms give. */
    readonly give: number;
    /** Whether it is off its feet. */
    readonly isAloft?: boolean;
  };
}

/**
 * Adds or changes a limit on length. Setting what it already is wakes nothing. `isInherited` says
 * that another host had it until now.
 */
export function setLength(
  solver: ConstraintSolver,
  key: string,
  definition: LengthDefinition,
  isInherited = false,
): void {
  const known = lengthAt(solver, key);
  if (known?.is(definition)) return;

  const constraint = known ?? new LengthConstraint(definition.length, isInherited);
  solver.set(key, constraint, definition.nodes, (nodes) => constraint.define(definition, nodes));
}

export function lengthAt(solver: ConstraintSolver, key: string): LengthConstraint | undefined {
  const constraint = solver.get(key);
  return constraint instanceof LengthConstraint ? constraint : undefined;
}

const unit = /* @__PURE__ */ vec.of(), lastUnit = /* @__PURE__ */ vec.of();
const parting = /* @__PURE__ */ vec.of();

export class LengthConstraint implements Constraint {
  nodes: readonly Node[] = [];
  rows: readonly Row[] = [];
  readonly isJoint = false;
  isDisturbed = true;
  /** In N: the greatest along it, in the last substep and as the mean since the tick began. */
  force = 0;
  tension = 0;
  sag = 0;

  #definition!: LengthDefinition;
  readonly #row = new Row();
  readonly #motor: Motor;
  #capstans: Capstan[] = [];
  /** Whether its length or its ends were set to something else since it was last solved. */
  #isRetied = true;

  #distance = 0;
  #stretch = 0;
  /** In metres: the most that contacts and other forces can have added in the last substep. */
  #pushed = 0;
  /** In m/s: what swinging adds to the speed at which it lengthens, and all of that speed. */
  #swing = 0;
  #lastSwing = 0;
  #parting = 0;
  #substep = 1;
  #timeInTick = 0;

  constructor(length: number, isInherited: boolean) {
    this.#motor = new Motor(length, isInherited);
  }

  get definition(): LengthDefinition {
    return this.#definition;
  }

  /** In m/s: how fast a winch is shortening it. */
  get winding(): number {
    return this.overreach > 0 ? 0 : this.#motor.winding;
  }

  /** In metres: what its motor has lent, and has yet to reel in. */
  get overreach(): number {
    return this.#motor.overreach;
  }

  get isReeling(): boolean {
    return !this.#definition.drive && (this.overreach > 0 || this.#motor.winding > 0);
  }

  get isOutrun(): boolean {
    return this.#motor.lent > MOST_ERROR && this.#definition.maxForce === Infinity &&
      this.#motor.winding <= 0;
  }

  /** Whether setting it to this would change nothing. */
  is(definition: LengthDefinition): boolean {
    return this.#resembles(definition, 0);
  }

  define(definition: LengthDefinition, nodes: readonly Node[]): void {
    this.isDisturbed ||= !this.#resembles(definition, LEAST_SHIFT);
    this.#isRetied ||= !this.#hasEndsOf(definition);
    this.#definition = definition;
    this.nodes = nodes;
    this.#capstans = findCapstans(nodes, this.#capstans);
    if (this.rows.length !== this.#capstans.length + 1) {
      this.rows = [this.#row, ...this.#capstans.map(({ row }) => row)];
    }
  }

  startTick(seconds: number): void {
    const { length, drive } = this.#definition;
    this.#timeInTick = 0;
    for (const node of this.nodes) if (node.startTick()) this.isDisturbed = true;
    this.#motor.startTick(length, seconds, !drive);
  }

  mayActWithin(seconds: number): boolean {
    return this.isDisturbed || this.force > 0 ||
      this.#stretch + Math.max(0, this.#parting) * seconds > -NEARLY_TAUT;
  }

  /** Keeps its pull the same, since a sag pulls harder with the square of the rate. */
  shortenSubsteps(times: number): void {
    if (this.force === 0 || this.sag <= 0) return;
    this.#stretch -= this.sag * (1 - 1 / (times * times));
  }

  measure({ seconds, drag }: Substep): void {
    const { nodes, rows } = this, capstans = this.#capstans;
    for (const node of nodes) node.locate();
    for (const row of rows) {
      row.clear();
      row.demand = 0;
      row.impulse *= seconds / this.#substep;
    }
    for (const capstan of capstans) capstan.grip = 0;
    this.#substep = seconds;
    this.#distance = this.#pushed = 0;

    // `passed` counts the capstans before a span, whose rows act on it too.
    for (let span = 0, passed = 0, impulse = rows[0].impulse; span < nodes.length - 1; span++) {
      const from = nodes[span], to = nodes[span + 1];
      vec.copy(unit, lastUnit);
      addScaled(vec.copy(to.position, unit), from.position, -1);
      const length = vec.length(unit);
      scale(unit, length > 1e-9 ? 1 / length : 0);
      this.#distance += length;

      const capstan = capstans.at(passed);
      if (capstan && span >= capstan.first) {
        const turn = Math.acos(clamp(vec.dot(unit, lastUnit), -1, 1));
        capstan.grip += from.definition.friction! * turn;
        if (span === capstan.last) impulse += rows[++passed].impulse;
      }
      if (from.body && from.body === to.body) continue;

      this.#pushed += (from.pushed + to.pushed) * seconds;
      const swing = swingOf(from, to, length, seconds);
      for (let i = 0; i <= passed; i++) {
        rows[i].add(from, unit, 1);
        rows[i].add(to, unit, -1);
        rows[i].demand += swing;
      }
      if (impulse <= 0) continue;
      const most = Math.max(this.#definition.drag, drag), reach = Math.max(length, SHORTEST_SPAN);
      from.load?.brace(impulse / seconds, reach, from.arm, most, to.load ? null : to.velocity);
      to.load?.brace(impulse / seconds, reach, to.arm, most, from.load ? null : from.velocity);
    }
    // A swing changes slowly. What is sudden is a whip, which the coming pull will end.
    const swing = rows[0].demand, steady = Math.min(swing, this.#lastSwing);
    for (const row of rows) row.demand *= swing > 0 ? Math.max(steady, 0) / swing : 1;
    this.#swing = rows[0].demand;
    this.#lastSwing = swing;
    if (this.#motor.isRunning) this.#row.markDrawn();
  }

  formRows({ seconds, mass, strength }: Substep): void {
    const { compliance, damping, length, maxForce, drive } = this.#definition;
    const row = this.#row, motor = this.#motor, leastMobility = 1e-3 / mass;
    row.weigh();
    const mobility = Math.max(row.coupling(row), leastMobility);
    this.#lend(mass, mobility);
    this.#parting = this.#swing - row.approach() + Math.min(0, motor.winding);

    // An implicit spring and damper: compliance · force = stretch + (h + lag) · parting speed.
    // A rope too stiff for the substep lags by one more, and so halves its error each time.
    const stiffShare = mobility / (mobility + compliance / (seconds * seconds));
    const lag = 2 * damping * Math.sqrt(compliance / mobility) + seconds * stiffShare;
    row.softness = (compliance + LEAST_STRETCH / mass) / (seconds * (seconds + lag));

    // A slack rope lets its ends part by just the slack, so a falling body is caught without
    // overshoot.
    row.demand = this.#parting + this.#stretch / (this.#stretch > 0 ? seconds + lag : seconds);
    row.most = maxForce * seconds;

    const spare = compliance > 0 ? Math.min(length / compliance, CORD_STRENGTH) : 0;
    const isPulling = drive !== undefined && drive.speed > 0;
    const reeling = this.isReeling && maxForce === Infinity ? strength + spare : maxForce;
    const stall = isPulling ? drive.force : reeling;
    row.speed = isPulling ? drive.speed : motor.speedFor(seconds, -this.#parting);
    row.stall = Math.min(stall, maxForce) * seconds;

    for (const { row } of this.#capstans) {
      row.weigh();
      row.demand -= row.approach();
      row.softness = CAPSTAN_SOFTNESS * Math.max(row.coupling(row), leastMobility);
    }
    this.reviseBounds();
  }

  reviseBounds(): boolean {
    let hasMoved = false, impulse = this.#row.impulse;
    for (const capstan of this.#capstans) {
      const difference = capstan.row.impulse;
      if (capstan.bound(impulse)) hasMoved = true;
      impulse += difference;
    }
    return hasMoved;
  }

  /** A jolt is a pull that would swing one of its bodies past the line of a span within a substep. */
  takeForce(seconds: number): boolean {
    let impulse = 0, greatest = 0;
    for (const row of this.rows) greatest = Math.max(greatest, impulse += row.impulse);
    this.force = greatest / seconds;

    return this.nodes.some((to, index) => {
      const from = this.nodes[index - 1];
      if (!from || from.body === to.body) return false;
      const lightest = Math.max(from.load?.inverseMass ?? 0, to.load?.inverseMass ?? 0);
      const span = Math.max(vec.distance(from.position, to.position), SHORTEST_SPAN);
      return greatest * seconds * lightest > 1.5 * span;
    });
  }

  apply(seconds: number): void {
    for (const row of this.rows) row.apply();
    for (const node of this.nodes) node.advance(seconds);
    const { speed, shortfall, stall, impulse } = this.#row;
    const overload = this.isReeling && impulse > stall ? 1 - stall / impulse : 0;
    const pace = Math.min(speed, -shortfall);
    this.#motor.advance(pace, impulse > 0 ? pace : Math.min(pace, -this.#parting), seconds);
    this.#motor.giveWay(overload * this.#stretch, seconds);

    this.#timeInTick += seconds;
    this.tension += (this.force - this.tension) * seconds / this.#timeInTick;
    this.isDisturbed = this.#isRetied = false;
  }

  release(): void {
    this.tension = this.force = 0;
    this.#motor.lend(0, true);
    this.#isRetied = true;
    for (const row of this.rows) row.impulse = 0;
    this.isDisturbed = true;
  }

  /**
   * Splits the distance beyond its length into stretch, which pulls, and what the motor lends, so
   * that nothing is flung by an anchor that jumps, a length that is suddenly less or a bend that is
   * found late. Only what the engine pushed is pulled back from: that is how it bears a load which
   * lies on one of its bodies, and which it does not know of.
   */
  #lend(islandMass: number, mobility: number): void {
    const { compliance, maxForce, drive } = this.#definition, motor = this.#motor;
    const beyond = this.#distance - motor.length;
    const elastic = LEAST_STRETCH / islandMass * this.force + Math.min(
      Math.max(MOST_SNAP * Math.sqrt(compliance / mobility), compliance * this.force * 1.5),
      compliance > 0 ? compliance * maxForce : 0,
    );
    const isRecoiling = beyond - motor.lent < this.#stretch - FASTEST_RECOIL * this.#substep;
    const grown = Math.max(0, this.#stretch - elastic) + this.#pushed;
    const error = ERROR_FROM_ROUNDING + (isRecoiling ? 0 : Math.min(grown, MOST_ERROR));

    const least = drive && drive.speed > 0 ? -Infinity : 0;
    motor.lend(
      Math.max(least, Math.min(motor.lent, beyond), beyond - elastic - error),
      this.#isRetied,
    );
    this.#stretch = beyond - motor.lent;
    this.sag = this.#stretch - (compliance + LEAST_STRETCH / islandMass) * this.force;
  }

  #hasEndsOf({ length, nodes }: LengthDefinition): boolean {
    const own: LengthDefinition | undefined = this.#definition;
    return own?.length === length && [0, -1].every((end) => {
      const { body, point } = own.nodes.at(end)!;
      return body === nodes.at(end)!.body && vec.equal(point, nodes.at(end)!.point);
    });
  }

  /** Whether it differs only in that nodes between its ends are up to `shift` metres away. */
  #resembles(other: LengthDefinition, shift: number): boolean {
    const own: LengthDefinition | undefined = this.#definition;
    return own !== undefined && own.length === other.length &&
      own.compliance === other.compliance &&
      own.damping === other.damping && own.drag === other.drag && own.maxForce === other.maxForce &&
      own.drive?.speed === other.drive?.speed && own.drive?.force === other.drive?.force &&
      own.nodes.length === other.nodes.length && own.nodes.every((node, index) => {
        const { body, point, velocity = vec.ZERO } = other.nodes[index];
        const isEnd = index === 0 || index === own.nodes.length - 1;
        return node.body === body && vec.equal(node.velocity ?? vec.ZERO, velocity) &&
          vec.distance(node.point, point) <= (isEnd ? 0 : shift);
      });
  }
}

/** In m/s: how fast the span along `unit` lengthens, over a substep, because its ends swing. */
function swingOf(from: Node, to: Node, length: number, seconds: number): number {
  addScaled(vec.copy(to.velocity, parting), from.velocity, -1);
  const along = vec.dot(parting, unit), across = vec.dot(parting, parting) - along * along;
  const outward = across / Math.max(length, SHORTEST_SPAN, Math.sqrt(across) * seconds || 0);
  return (outward + to.swerve(unit) - from.swerve(unit)) * seconds / 2;
}
