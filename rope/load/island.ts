import { vec, type Vec3 } from "../../common/mod.ts";
import type { Engine } from "../../physics/mod.ts";
import type { Link } from "./link.ts";
import { PullEquations } from "./pull_equations.ts";
import type { TiedBody } from "./tied_body.ts";

/** Substeps a second while a link pulls. */
const USUAL_RATE = 240, HIGHEST_RATE = 960;
/** The sags, in metres, at which the rate doubles and, after `RATE_HOLD` seconds, halves. */
const TOO_MUCH_SAG = 0.008, LITTLE_SAG = 0.001, RATE_HOLD = 0.5;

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

/**
 * Dynamic bodies that are linked to each other. They are solved, woken and put to sleep together.
 */
export class Island {
  /** In kg: what lies or stands on its bodies, when last weighed. */
  cargo = 0;

  readonly #mass: number;
  /** For each link, the first one that shares a body with it. */
  readonly #first: number[];
  readonly #equations: PullEquations;
  #rate = USUAL_RATE;
  #firmFor = 0;
  /** In N: the tension at which reeling stalls. */
  #strength = 0;

  constructor(readonly bodies: readonly TiedBody[], readonly links: readonly Link[]) {
    this.#mass = bodies.reduce((sum, body) => sum + body.mass, 0);

    const firstOn = new Map<TiedBody, number>();
    this.#first = links.map(({ from, to }, index) => {
      let first = index;
      for (const body of [from.load, to.load]) {
        if (!body) continue;
        if (!firstOn.has(body)) firstOn.set(body, index);
        first = Math.min(first, firstOn.get(body)!);
      }
      return first;
    });
    this.#equations = new PullEquations(this.#first);
  }

  /** Whether a link is being shortened against enough tension to slow it. */
  get isLabouring(): boolean {
    for (const link of this.links) {
      if (link.isReeling && link.force > this.#strength / 4) return true;
    }
    return false;
  }

  /** Wakes all of its bodies if any has reason to be awake, and says whether they are. */
  rouse(engine: Engine): boolean {
    let disturbed = false, awake = 0;
    for (const link of this.links) disturbed ||= link.changed;
    for (const body of this.bodies) {
      disturbed ||= body.disturbed;
      if (engine.isAwake(body.id)) awake++;
    }
    if (!disturbed && awake === 0) return false;

    for (const body of this.bodies) {
      if (awake < this.bodies.length) engine.setAwake(body.id, true);
      if (disturbed) body.stillFor = 0;
      body.disturbed = false;
    }
    return true;
  }

  /**
   * The substeps a second that it needs for the coming tick, or 0 if no link will pull. What lies
   * on a hung body is unknown to the links, and sags them by its share of the mass times g · h².
   */
  rateWanted(seconds: number): number {
    let taut = false, sag = 0;
    for (const link of this.links) {
      taut ||= link.mayPullWithin(seconds);
      if (link.force > 0) sag = Math.max(sag, link.sag);
    }

    this.#firmFor = sag < LITTLE_SAG ? this.#firmFor + seconds : 0;
    if (sag > TOO_MUCH_SAG && this.#rate < HIGHEST_RATE) {
      this.#rate *= 2;
      for (const link of this.links) link.halveSubstep();
    }
    if (this.#firmFor > RATE_HOLD) {
      this.#rate = Math.max(this.#rate / 2, USUAL_RATE);
      this.#firmFor = 0;
    }
    return taut ? this.#rate : 0;
  }

  solve(gravity: Vec3, seconds: number): void {
    const { bodies, links } = this;
    const { impulse } = this.#equations;
    const weight = (this.#mass + this.cargo) * Math.max(vec.length(gravity), LEAST_GRAVITY);
    this.#strength = REEL_STRENGTH * weight;

    const isCalmed = this.#countDownCalm(seconds), drag = isCalmed ? CALM_DRAG : 0;
    this.#findImpulses(gravity, seconds, drag);

    // Bodies are braced for the last substep's tensions. After a jolt, brace them for the new ones.
    let whips = false;
    for (let i = 0; i < links.length; i++) whips ||= links[i].wouldWhip(impulse[i], seconds);
    if (whips) {
      for (let i = 0; i < links.length; i++) links[i].force = impulse[i] / seconds;
      this.#findImpulses(gravity, seconds, drag);
    }

    const topSpeed = isCalmed ? CALM_SPEED + this.#anchorSpeed() : Infinity;
    for (let i = 0; i < links.length; i++) links[i].apply(impulse[i], seconds);
    for (const body of bodies) body.write(gravity, seconds, topSpeed);
  }

  /** Says whether it is to be calmed. Bodies keep the time, since a cut makes new islands of them. */
  #countDownCalm(seconds: number): boolean {
    let left = 0;
    for (const body of this.bodies) left = Math.max(left, body.calmFor - seconds);
    for (const link of this.links) if (link.isOutrun) left = CALM_SECONDS;
    for (const body of this.bodies) body.calmFor = left;
    return left > 0;
  }

  /** In m/s: that of its fastest anchor, or of its heaviest body if it has no anchor. */
  #anchorSpeed(): number {
    let fastest = -1, heaviest = this.bodies[0];
    for (const { from, to } of this.links) {
      if (!from.load) fastest = Math.max(fastest, from.anchorSpeed);
      if (!to.load) fastest = Math.max(fastest, to.anchorSpeed);
    }
    for (const body of this.bodies) if (body.mass > heaviest.mass) heaviest = body;
    return fastest >= 0 ? fastest : heaviest.freeSpeed;
  }

  #findImpulses(gravity: Vec3, seconds: number, drag: number): void {
    const { bodies, links } = this;
    const equations = this.#equations;

    for (const body of bodies) body.read();
    for (const link of links) link.measure(drag);
    for (const body of bodies) body.predict(gravity, seconds);

    for (let i = 0; i < links.length; i++) {
      const link = links[i];
      link.formRow(seconds, this.#mass, this.#strength);
      for (let j = this.#first[i]; j < i; j++) equations.set(i, j, link.coupling(links[j]));
      equations.set(i, i, link.coupling(link) + link.softness);
      equations.demand[i] = link.demand;
      equations.limit[i] = link.options.maxForce * seconds;
      equations.impulse[i] = link.force * seconds;
    }
    equations.solve();
  }
}

/** Groups live links. Breadth-first order keeps neighbours close, and so the equations narrow. */
export function findIslands(links: readonly Link[]): Island[] {
  const linksOn = new Map<TiedBody, Link[]>();
  for (const link of links) {
    for (const body of [link.from.load, link.to.load]) {
      if (!body) continue;
      if (!linksOn.has(body)) linksOn.set(body, []);
      linksOn.get(body)!.push(link);
    }
  }

  const islands: Island[] = [];
  for (const start of linksOn.keys()) {
    const bodies = new Set([start]), found = new Set<Link>();
    for (const body of bodies) {
      for (const link of linksOn.get(body)!) {
        found.add(link);
        bodies.add(link.from.load ?? body).add(link.to.load ?? body);
      }
      linksOn.delete(body);
    }
    islands.push(new Island([...bodies], [...found]));
  }
  return islands;
}
