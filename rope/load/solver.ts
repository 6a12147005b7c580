import { type BodyId, clamp, describe, RopekitError, rule } from "../../common/mod.ts";
import type { PhysicsWorld } from "../../physics/mod.ts";
import { Cargo } from "./cargo.ts";
import { findIslands, type Island } from "./island.ts";
import { Link } from "./link.ts";
import { isSameLink, type LinkOptions, readLink } from "./options.ts";
import { Settling } from "./settling.ts";
import { type BodyLookup, type Burdens, NO_BURDENS, TiedBody } from "./tied_body.ts";

const MOST_SUBSTEPS = 16;

const checkSeconds = /* @__PURE__ */ rule.number({ min: 1e-6, max: 1, unit: "s" });

/**
 * Pulls on the bodies that links tie. In each tick: `set` what changed, call `substepsWanted` once,
 * then call `solve` before each step of the engine.
 */
export class LoadSolver<Key = number> {
  readonly #physics: Pick<PhysicsWorld, "engine" | "gravity">;
  readonly #lookup: BodyLookup;
  readonly #burdens: Burdens;
  readonly #settling: Settling;
  readonly #cargo: Cargo;
  readonly #links = new Map<Key, Link>();
  readonly #bodies = new Map<BodyId, TiedBody>();

  #islands: Island[] = [];
  #islandsAreStale = false;

  /** `lookup` is asked about each tied body once a tick. A link to an absent body does nothing. */
  constructor(
    physics: Pick<PhysicsWorld, "engine" | "gravity">,
    lookup: BodyLookup,
    burdens: Burdens = NO_BURDENS,
  ) {
    this.#physics = physics;
    this.#lookup = lookup;
    this.#settling = new Settling(physics.engine, lookup);
    this.#cargo = new Cargo(physics.engine, lookup, burdens);
    this.#burdens = burdens;
  }

  /** Adds or replaces a link, and wakes its bodies. Setting what it already is wakes nothing. */
  set(key: Key, options: LinkOptions): void {
    const checked = readLink(options);
    const known = this.#links.get(key);
    if (known && isSameLink(known.options, checked)) return;

    const { from, to } = checked;
    if (known && known.options.from.body === from.body && known.options.to.body === to.body) {
      known.options = checked;
      return;
    }

    this.remove(key);
    const link = new Link(checked);
    link.from.body = this.#tie(from.body);
    link.to.body = this.#tie(to.body);
    this.#links.set(key, link);
    this.#islandsAreStale = true;
  }

  /** Removes a link, if there is one. Its bodies wake as the next tick starts. */
  remove(key: Key): void {
    const link = this.#links.get(key);
    if (!link) return;
    this.#links.delete(key);
    this.#release(link);
    this.#islandsAreStale = true;
  }

  /** Whether `key` names a link. */
  has(key: Key): boolean {
    return this.#links.has(key);
  }

  /** In newtons: the mean over the last tick in which the link was awake. */
  tension(key: Key): number {
    return this.#find(key).tension;
  }

  /** How many metres the link has slipped, or been outrun by its ends, and has yet to reel in. */
  overreach(key: Key): number {
    return this.#find(key).overreach;
  }

  /** Starts a tick of `seconds`, and says how many equal substeps it should be taken in. */
  substepsWanted(seconds: number = 1 / 60): number {
    checkSeconds(seconds, "seconds");
    const { engine } = this.#physics;

    for (const body of this.#bodies.values()) {
      if (body.refresh(this.#lookup)) this.#islandsAreStale = true;
    }
    if (this.#islandsAreStale) this.#regroup();

    let rate = 0;
    for (const island of this.#islands) {
      for (const link of island.links) link.startTick(seconds);
      if (!island.rouse(engine)) continue;
      for (const body of island.bodies) {
        body.watchForRest(seconds);
        body.riders = this.#burdens.riders(body.id);
      }
      if (island.isLabouring) this.#cargo.weigh(island, seconds);
      rate = Math.max(rate, island.rateWanted(seconds));
    }
    this.#settling.tick(this.#islands, seconds);

    return clamp(Math.ceil(seconds * rate - 1e-6), 1, MOST_SUBSTEPS);
  }

  /** Gives tied bodies the motion that keeps their links through an engine step of `seconds`. */
  solve(seconds: number): void {
    checkSeconds(seconds, "seconds");
    const { engine, gravity } = this.#physics;

    if (this.#islandsAreStale) this.#regroup();
    for (const island of this.#islands) {
      if (island.rouse(engine)) island.solve(gravity, seconds);
    }
  }

  #find(key: Key): Link {
    const link = this.#links.get(key);
    if (link) return link;
    throw new RopekitError("stale-id", `There is no link ${describe(key)}.`);
  }

  #tie(id: BodyId | null): TiedBody | null {
    if (id === null) return null;
    if (!this.#bodies.has(id)) this.#bodies.set(id, new TiedBody(id, this.#physics.engine));
    return this.#bodies.get(id)!;
  }

  #release(link: Link): void {
    link.tension = link.force = link.overreach = 0;
    link.changed = true;
    if (link.from.load) link.from.load.disturbed = true;
    if (link.to.load) link.to.load.disturbed = true;
  }

  #regroup(): void {
    this.#islandsAreStale = false;
    for (const body of this.#bodies.values()) body.refresh(this.#lookup);

    const live: Link[] = [], tied = new Set<TiedBody | null>();
    for (const link of this.#links.values()) {
      tied.add(link.from.body).add(link.to.body);
      if (link.isLive) live.push(link);
      else if (link.force > 0 || !link.changed) this.#release(link);
    }

    for (const body of this.#bodies.values()) {
      if (body.disturbed && body.mode === "dynamic") this.#physics.engine.setAwake(body.id, true);
      if (!tied.has(body)) this.#bodies.delete(body.id);
    }

    this.#islands = findIslands(live);
  }
}
