import { type BodyId, vec, type Vec3 } from "../../common/mod.ts";
import type { Backend, BackendBodyDefinition, BackendContact, BackendStatic } from "../backend.ts";
import type { Scene } from "../collision/scene.ts";
import type { StaticId } from "../world.ts";
import { type Home, RapierBody } from "./body.ts";
import { readContacts, touches, type Wanted } from "./contacts.ts";
import type { Rapier } from "./load.ts";
import { type GameHooks, type Pair, PairFilter } from "./pairs.ts";
import { SharedLevel } from "./shared_level.ts";
import type { Stepper } from "./stepper.ts";
import { Tiles } from "./tiles.ts";

/** Substeps a second for bodies that touch: at equal masses, and at the most unequal. */
const LEAST_RATE = 240, MOST_RATE = 960;

/** A body with this many times another's mass is a heavy load for it. */
const HEAVY = 10;

/** How many removed bodies may wait for a step. */
const MOST_BACKLOG = 256;

/** Rapier as a back end. */
export class RapierBackend implements Backend, Home {
  readonly gravity: Vec3;
  readonly isShared: boolean;
  readonly tiles: Tiles;

  readonly #sharedLevel: SharedLevel;
  readonly #filter: PairFilter;
  readonly #bodies = new Map<BodyId, RapierBody>();
  readonly #byHandle = new Map<number, RapierBody>();
  #isShared = false;
  /** Those of the last step's first half, if it was taken in two. */
  #earlierContacts: BackendContact[] = [];

  /** `scene` holds the level. */
  constructor(readonly stepper: Stepper, scene: Scene, hooks: GameHooks) {
    this.gravity = stepper.gravity;
    this.isShared = stepper.isBorrowed;
    this.tiles = new Tiles(stepper, scene);
    this.#sharedLevel = new SharedLevel(stepper);
    this.#filter = new PairFilter(stepper, this.tiles, this.#sharedLevel.handles, hooks);
  }

  /** Rapier's world, with the level in it from now on. */
  share(): Rapier.World {
    if (!this.#isShared) this.tiles.pieces.forEach((piece) => this.#sharedLevel.add(piece));
    this.#isShared = true;
    return this.stepper.world;
  }

  addStatic(piece: BackendStatic): void {
    // The last level's meshes may still be waiting to go.
    if (this.stepper.backlog > 0) this.#clearBacklog();
    if (this.#isShared) this.#sharedLevel.add(piece);
    this.tiles.addPiece(piece);
    for (const body of this.#bodies.values()) body.footing.isStale = true;
  }

  removeStatic(id: StaticId): void {
    if (this.#isShared) this.#sharedLevel.remove(id);
    this.tiles.removePiece(id);
    this.#filter.pairs.length = 0;
    for (const body of this.#bodies.values()) body.footing.isStale = true;
  }

  addBody(definition: BackendBodyDefinition): RapierBody {
    const body = new RapierBody(this, definition);
    this.#bodies.set(body.id, body);
    this.#byHandle.set(body.raw.handle, body);
    for (const part of body.parts) this.#filter.parts.set(part.collider.handle, part);
    return body;
  }

  body(id: BodyId): RapierBody {
    return this.#bodies.get(id)!;
  }

  forget(body: RapierBody): void {
    this.#bodies.delete(body.id);
    this.#byHandle.delete(body.raw.handle);
    for (const { collider } of body.parts) this.#filter.parts.delete(collider.handle);
    if (this.stepper.backlog > MOST_BACKLOG) this.#clearBacklog();
  }

  setColliding(first: BodyId, second: BodyId, collide: boolean): void {
    const change = collide ? "delete" : "add";
    this.body(first).ignored[change](second);
    this.body(second).ignored[change](first);
  }

  step(seconds: number): void {
    const moving = this.#locateMoving();
    this.#earlierContacts = [];
    if (moving.some((body) => body.turnsTooFar(seconds))) this.#stepInHalves(moving, seconds);
    else this.#stepOnce(moving, seconds);
    this.#filter.reportFailure();
  }

  contacts(wanted: Wanted): BackendContact[] {
    return this.#earlierContacts.filter(({ body, other }) => wanted(body, other))
      .concat(readContacts(this.stepper.world, this.#filter.pairs, wanted));
  }

  dispose(): void {
    this.stepper.dispose();
  }

  /** A client's world has no dynamic body and is never stepped, so it takes a step of no time. */
  #clearBacklog(): void {
    if (this.stepper.isFreed) return;
    for (const { mode } of this.#bodies.values()) if (mode === "dynamic") return;
    this.stepper.step(0, this.#filter, [], 0);
  }

  /** Locates the dynamic bodies that Rapier has awake, and gives them. */
  #locateMoving(): RapierBody[] {
    const moving: RapierBody[] = [];
    for (const body of this.#bodies.values()) {
      if (body.mode === "dynamic" && (body.sleep.isParked || body.isAwake())) moving.push(body);
    }
    for (const body of moving) body.locate();
    return moving;
  }

  #stepOnce(moving: readonly RapierBody[], seconds: number): void {
    const { stepper } = this, guests: Rapier.RigidBody[] = [];
    if (this.#isShared) {
      stepper.world.forEachActiveRigidBody((raw) => {
        if (!this.#byHandle.has(raw.handle) && raw.isDynamic()) guests.push(raw);
      });
    }

    let fastest = 0;
    for (const body of moving) fastest = Math.max(fastest, body.startStep(seconds));
    this.#filter.pairs.length = 0;
    stepper.step(seconds, this.#filter, guests, fastest);

    this.#filter.findDeadlocks();
    for (const pair of this.#filter.pairs) {
      noteRestitution(pair);
      this.#noteTouch(pair);
    }
    for (const body of moving) body.endStep(seconds, guests.length > 0);
  }

  /**
   * Lets a small ball roll twice as fast as one step would, which is as fast as on ammo.js. Two half
   * steps fall g·h²/4 less far than a whole one, so a free body is lent g·h/4 while they last.
   */
  #stepInHalves(moving: readonly RapierBody[], seconds: number): void {
    const free = moving.filter((body) => body.isFalling);
    const loan = vec.scale(this.gravity, seconds / 4);

    for (const body of free) body.addVelocity(loan);
    this.#stepOnce(moving, seconds / 2);
    this.#earlierContacts = this.contacts(() => true);
    this.#stepOnce(this.#locateMoving(), seconds / 2);
    for (const body of free) if (body.isFalling) body.addVelocity(vec.scale(loan, -1));
  }

  /** What touches another body takes substeps in the next step, and one that is awake wakes it. */
  #noteTouch(pair: Pair): void {
    const { part, other } = pair, { world } = this.stepper;
    if ("static" in other) return;

    const bodies = ("body" in other ? [part.body, other.body] : [part.body])
      .filter(({ mode }) => mode === "dynamic").sort((a, b) => a.mass - b.mass);
    if (bodies.length === 0) return;

    const light = bodies[0], heavy = bodies.at(-1)!, ratio = heavy.mass / light.mass;
    const rate = Math.min(LEAST_RATE * Math.sqrt(ratio), MOST_RATE);
    const isOneParked = light.sleep.isParked !== heavy.sleep.isParked;
    const changesNothing = !isOneParked && ratio < HEAVY &&
      Math.min(light.rate, heavy.rate) >= rate;
    if (changesNothing || !touches(world, pair)) return;

    for (const body of bodies) body.rate = Math.max(body.rate, rate);
    if (ratio >= HEAVY) light.footing.brace();
    if (isOneParked && bodies.some((body) => body.isAwake())) {
      (light.sleep.isParked ? light : heavy).sleep.wake();
    }
  }
}

function noteRestitution({ part: { body }, other }: Pair): void {
  const second = "body" in other ? other.body : null;
  const theirs = "static" in other ? other.restitution : second?.restitution ?? 0;
  body.bounciness = Math.max(body.bounciness, body.restitution, theirs);
  if (second) second.bounciness = Math.max(second.bounciness, body.restitution, theirs);
}
