import { vec, type Vec3 } from "../../common/mod.ts";
import type { Rapier, RapierModule } from "./load.ts";

/**
 * Ropes and joints set velocities for one step of semi-implicit Euler: v += g·h, then x += v·h.
 * Rapier's "solver iterations" are substeps, so it takes one, and makes more passes in it. Bodies
 * that touch each other ask for substeps of their own.
 */
const SUBSTEPS = 1, PASSES = 4;

/**
 * In Hz. A contact is a spring that is tuned to the lighter of its two bodies. At Rapier's own 30,
 * a small box under a heavy one gives like rubber, and the heavy one topples off.
 */
const CONTACT_FREQUENCY = 120;

/** The damping ratio of that spring, which Rapier's bindings fix. */
const CONTACT_DAMPING = 10;

/** In length units a second: just under the speed to which Rapier slows a body. */
const TOP_SPEED = 390;

/** Rapier's world, which is the kit's own or a game's, and the settings that it is stepped with. */
export class Stepper {
  readonly world: Rapier.World;
  readonly isBorrowed: boolean;

  readonly #events: Rapier.EventQueue;
  readonly #ownsEvents: boolean;
  readonly #oldFrequency: number;
  #discarded: (Rapier.RigidBody | Rapier.Collider)[] = [];

  constructor(
    readonly rapier: RapierModule,
    readonly gravity: Vec3,
    given: { world?: Rapier.World; eventQueue?: Rapier.EventQueue },
  ) {
    this.isBorrowed = given.world !== undefined;
    this.world = given.world ?? new rapier.World(gravity);
    this.world.gravity = vec.copy(gravity);
    // Rapier calls hooks only in a step that has a queue.
    this.#ownsEvents = given.eventQueue === undefined;
    this.#events = given.eventQueue ?? new rapier.EventQueue(true);

    // The frequency cannot be read, but the error reduction can: h·ω / (h·ω + 2ζ).
    const settings = this.world.integrationParameters, { contact_erp: erp, dt } = settings;
    this.#oldFrequency = CONTACT_DAMPING * erp / (1 - erp) / (Math.PI * dt);
    settings.contact_natural_frequency = CONTACT_FREQUENCY;
  }

  /** A game may free its own world before the kit has let go of it. */
  get isFreed(): boolean {
    return !this.world.bodies;
  }

  /**
   * Takes one step, and leaves the world's settings as they were. `guests` are the game's own awake
   * bodies, which keep the substeps that the game has set. `fastest` is in m/s.
   */
  step(
    seconds: number,
    hooks: Rapier.PhysicsHooks,
    guests: readonly Rapier.RigidBody[],
    fastest: number,
  ): void {
    const settings = this.world.integrationParameters;
    const { dt, numSolverIterations, numInternalPgsIterations, lengthUnit } = settings;
    const grant = (substeps: number) => {
      for (const body of guests) {
        body.setAdditionalSolverIterations(body.additionalSolverIterations() + substeps);
      }
    };

    grant(numSolverIterations - SUBSTEPS);
    settings.dt = seconds;
    settings.numSolverIterations = SUBSTEPS;
    settings.numInternalPgsIterations = Math.max(PASSES, numInternalPgsIterations);
    settings.lengthUnit = Math.max(lengthUnit, fastest / TOP_SPEED);

    this.#advance(hooks);

    Object.assign(settings, { dt, numSolverIterations, numInternalPgsIterations, lengthUnit });
    grant(SUBSTEPS - numSolverIterations);
    this.#removeDiscarded();
  }

  /** How many bodies and colliders wait for a step, to be removed. */
  get backlog(): number {
    return this.#discarded.length;
  }

  /**
   * Switches a body or a collider off, and removes it after the next step. If it went at once, and
   * something new touched in the same step, Rapier would keep a record of its contacts for ever.
   */
  discard(thing: Rapier.RigidBody | Rapier.Collider): void {
    if (this.isFreed) return;
    thing.setEnabled(false);
    this.#discarded.push(thing);
  }

  dispose(): void {
    if (this.#ownsEvents) this.#events.free();
    if (this.isFreed) return;
    if (!this.isBorrowed) return this.world.free();

    this.#removeDiscarded();
    if (this.#oldFrequency > 0) {
      this.world.integrationParameters.contact_natural_frequency = this.#oldFrequency;
    }
  }

  #removeDiscarded(): void {
    for (const thing of this.#discarded.splice(0)) {
      if ("bodyType" in thing) this.world.removeRigidBody(thing);
      else this.world.removeCollider(thing, false);
    }
  }

  #advance(hooks: Rapier.PhysicsHooks): void {
    const { world } = this;
    if (world.softBodies.len() > 0) return world.step(this.#events, hooks);

    // `World.step` goes on to visit every body and collider, in case a soft body has torn.
    world.physicsPipeline.step(
      world.gravity,
      world.integrationParameters,
      world.islands,
      world.broadPhase,
      world.narrowPhase,
      world.bodies,
      world.colliders,
      world.softBodies,
      world.impulseJoints,
      world.multibodyJoints,
      world.ccdSolver,
      this.#events,
      hooks,
    );
  }
}
