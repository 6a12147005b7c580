// On the host: rests each rope's own weight, and the wind on it, on the bodies that it is tied to.

import { type BodyId, pose, type RopeId, vec, type Vec3 } from "../../common/mod.ts";
import type { Bodies, PhysicsWorld } from "../../physics/mod.ts";
import type { RopeEnd } from "../places.ts";
import type { RopeWorld } from "../solver/mod.ts";
import { ENDS, placeOf, type RopeState } from "../state.ts";
import type { Strand } from "../simulation/strand.ts";
import { isTaut } from "../path/guides.ts";
import { ropeIn, type Section } from "../path/path.ts";

/** In N for each kg of a body. It feels the rope's weight but not its inertia, so more shakes it. */
const MOST_PULL = 100;
/** The most of the way to a new pull that is gone in a tick. */
const FASTEST_EASING = 0.1;
/** In N for each kg of a body: a change of the pull that wakes it. */
const WAKING_PULL = 0.2;

/** What one end of a rope does to its body. */
interface Pull {
  readonly body: BodyId;
  /** In the body's frame. */
  readonly point: Vec3;
  /** In N: now, and when it last woke the body. */
  force: Vec3;
  waking: Vec3;
}

export class RopeWeight {
  readonly #pulls: Record<RopeEnd, Map<RopeId, Pull>> = { from: new Map(), to: new Map() };
  /** Those that were weighed for this tick. */
  readonly #leaning = new Set<Pull>();
  readonly #pose = pose.identity();

  constructor(
    private readonly state: RopeState,
    private readonly world: RopeWorld,
    private readonly physics: PhysicsWorld,
    private readonly bodies: Bodies,
  ) {}

  /** In m/s²: what gravity and the wind do to a strand that is at rest. */
  accelerationOf({ preset }: Strand): Vec3 {
    return vec.addScaled(this.physics.gravity, this.state.windNow, preset.drag);
  }

  /** Works out a strand's pulls for the coming tick. `isPulling` tells of each linked section. */
  weigh(strand: Strand, isPulling: (section: number) => boolean | undefined): void {
    const { id, row, preset, length, path } = strand;

    for (const end of ENDS) {
      const anchor = row[end], pulls = this.#pulls[end];
      const info = anchor.kind === "body" ? this.bodies.get(anchor.body) : undefined;
      if (anchor.kind !== "body" || !info || info.kinematic || info.suspended) {
        this.#release(end, id);
        continue;
      }

      const { body, point } = anchor, known = pulls.get(id);
      const index = end === "from" ? 0 : (path?.sections.length ?? 1) - 1,
        pulling = isPulling(index);
      const section = pulling === undefined ? undefined : path!.sections[index];
      const taut = section && (pulling || isTaut(section, length));
      const wanted = vec.limit(
        taut ? this.#tautPull(strand, end, section) : this.#slackPull(strand, end),
        info.mass * MOST_PULL,
      );
      if (known?.body !== body || !vec.equal(known.point, point)) {
        this.#release(end, id);
        pulls.set(id, { body, point, force: taut ? wanted : vec.ZERO, waking: vec.ZERO });
      }

      // The rope answers the body's motion a tick late, so the heavier it is, the slower it is heard.
      const pull = pulls.get(id)!;
      const easing = FASTEST_EASING * Math.min(1, 3 * info.mass / (preset.massPerMetre * length));
      pull.force = vec.lerp(pull.force, wanted, easing);
      this.#leaning.add(pull);

      if (vec.distance(pull.force, pull.waking) < info.mass * WAKING_PULL) continue;
      pull.waking = pull.force;
      this.physics.engine.setAwake(body, true);
    }
  }

  /** Starts a tick, in which only the ropes that are weighed again pull. The others are at rest. */
  startTick(): void {
    if (this.#leaning.size > 0) this.#leaning.clear();
  }

  /** Applies the pulls for a substep. */
  lean(seconds: number): void {
    if (this.#leaning.size === 0) return;
    const { engine } = this.physics;
    for (const { body, point, force } of this.#leaning) {
      if (!engine.isAwake(body)) continue;
      engine.lean(
        body,
        vec.scale(force, seconds),
        pose.toWorld(engine.pose(body, this.#pose), point),
      );
    }
  }

  /** In N: the weight of a taut section that its constraint has not borne already. */
  aboveLoad(strand: Strand, section: Section): number {
    const { nodes } = section, acceleration = this.accelerationOf(strand);
    const perMetre = strand.preset.massPerMetre * vec.length(acceleration);
    // Over a bend or a pulley, rope on one side balances rope on the other.
    if (nodes.length > 2) return 0;

    const fall = vec.dot(vec.subtract(nodes[1].point, nodes[0].point), this.physics.gravity);
    const lower = nodes[fall > 0 ? 1 : 0], weight = perMetre * ropeIn(section, strand.length);
    const pull = lower.kind === "end" && this.#pulls[lower.at ? "to" : "from"].get(strand.id);
    return Math.max(
      0,
      weight - (pull ? vec.length(pull.force) : lower.body === null ? 0 : weight / 2),
    );
  }

  /** The kg that would pull on a body as its ropes do. */
  massOn(body: BodyId): number {
    let force = 0;
    for (const pull of this.#leaning) if (pull.body === body) force += vec.length(pull.force);
    return force / Math.max(vec.length(this.physics.gravity), 1);
  }

  forget(rope: RopeId): void {
    for (const end of ENDS) this.#release(end, rope);
  }

  clear(): void {
    for (const end of ENDS) this.#pulls[end].clear();
    this.#leaning.clear();
  }

  /** Each end bears half of a straight rope, or all of its own span up to a corner. */
  #tautPull(strand: Strand, end: RopeEnd, section: Section): Vec3 {
    const [own, next] = end === "from" ? section.nodes : section.nodes.slice(-2).reverse();
    const metres = section.nodes.length > 2
      ? vec.distance(own.point, next.point)
      : ropeIn(section, strand.length) / 2;
    return vec.scale(this.accelerationOf(strand), strand.preset.massPerMetre * metres);
  }

  /** A slack rope pulls as its last segment does, which leaves out what lies on the ground. */
  #slackPull(strand: Strand, end: RopeEnd): Vec3 {
    const { handle, length, segments, preset } = strand, place = placeOf(end);
    const along = vec.subtract(
      strand.pointAt(Math.abs(place - 1 / segments)),
      strand.pointAt(place),
    );
    const tension = this.world.tension(handle, place * length);
    const whole = vec.scale(this.accelerationOf(strand), preset.massPerMetre * length);

    // More than its whole weight is the echo of a jerk, which is the constraint's to bear.
    const pull = vec.addScaled(vec.scale(vec.normalize(along), tension), whole, 0.5 / segments);
    const guide = strand.guides.at(-place), down = vec.normalize(this.physics.gravity);
    if (!guide) return vec.limit(pull, vec.length(whole));

    // A guide holds particles with any force, so up to one only the span's own weight counts. What
    // lifts a body by way of a bend or a pulley is the constraint.
    const hanging = vec.addScaled(pull, down, Math.max(0, -vec.dot(pull, down)));
    return vec.limit(hanging, vec.length(whole) * Math.abs(place - guide.at));
  }

  #release(end: RopeEnd, rope: RopeId): void {
    const pull = this.#pulls[end].get(rope);
    if (!pull) return;
    this.#pulls[end].delete(rope);
    this.#leaning.delete(pull);
    if (this.bodies.get(pull.body)?.suspended === false) {
      this.physics.engine.setAwake(pull.body, true);
    }
  }
}
