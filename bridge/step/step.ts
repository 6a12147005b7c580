import { type BodyId, type PawnId, pose, rule, vec, type Vec3 } from "../../common/mod.ts";
import { type Input, TICK_SECONDS, type Turn } from "../../net/mod.ts";
import type { Queries } from "../../physics/mod.ts";
import type { PawnInfo } from "../pawn.ts";
import { reachOf } from "../bridges/character/escape.ts";
import { moveCapsule } from "../bridges/character/step.ts";
import { sweepShape } from "../bridges/default_bridge.ts";
import { directionOf, eyeHeight, socketOf, turned } from "./geometry.ts";
import { yieldToBodies } from "./crush.ts";
import { lock } from "./locks.ts";
import { blockersOf, followCarrier, settleOnCarrier } from "./solid.ts";
import type { Bridge, Part, PartOptions, PawnControls, PawnMotion, PawnStep } from "../seam.ts";
import { MAX_SPEED } from "../settings.ts";
import { partOf, type Parts, type PawnState, type RideKind } from "../state.ts";

/** In m: how far about a pawn bodies are put back to where its player saw them. */
const SEEN_RANGE = 5;

/** Where a pawn's parts are kept between steps. */
export interface Holder {
  parts: Parts;
}

/** An input frame, whoever it is from. */
export type Frame = Omit<Turn, "player">;

/** One pawn during one input frame, or one call on the host. Changes go straight to its holder. */
export class Step implements PawnStep {
  readonly seconds = TICK_SECONDS;
  readonly role: Turn["role"];
  readonly vetted: boolean;
  readonly frame: number | null;
  readonly viewTick: number;
  readonly controls: PawnControls;
  /** Whether its ride went by some feature's input, such as reeling, which no pose tells of. */
  wasSteered = false;
  /** How far its footing took it. */
  carriedBy: Vec3 = vec.ZERO;
  /** The body that pushed it aside, and where, from that body's origin. */
  pressedBy: { body: BodyId; normal: Vec3; arm: Vec3 } | undefined;

  readonly #state: PawnState;
  readonly #holder: Holder;
  readonly #turn: Frame | undefined;
  #world: Queries | undefined;
  #wasFactorRead = false;
  #isInRide = false;

  /** Without a turn it is the host's own doing, with `controls` if host code drives the pawn. */
  constructor(
    state: PawnState,
    readonly pawn: PawnId,
    holder: Holder,
    turn?: Frame,
    controls?: PawnControls,
  ) {
    this.#state = state;
    this.#holder = holder;
    this.#turn = turn;
    this.role = turn?.role ?? "host";
    this.vetted = turn?.vetted ?? true;
    this.frame = turn?.frame ?? null;
    this.viewTick = turn?.viewTick ?? state.net.tick;

    const { yaw, pitch } = this.motion;
    this.controls = turn
      ? state.facing.apply(this, turn, turn.read(state.controls))
      : controls ?? { ...state.controls.neutral, yaw, pitch };
  }

  get info(): PawnInfo {
    return this.#state.rows.get(this.pawn)!;
  }

  get motion(): PawnMotion {
    return this.get(this.#state.motion);
  }

  get riding(): string | null {
    return this.#ride?.kind ?? null;
  }

  get speedFactor(): number {
    this.#wasFactorRead = true;
    const { parts } = this.#state;
    let factor = 1;
    for (let index = 0; index < parts.length; index++) {
      factor *= parts[index].speedFactor?.(this.get(parts[index])) ?? 1;
    }
    return factor;
  }

  get isLaden(): boolean {
    return this.#state.parts.some((part) => part.laden?.(this.get(part)));
  }

  get handsBusy(): boolean {
    return this.#state.parts.some((part) => part.busiesHands?.(this.get(part)));
  }

  get eye(): Vec3 {
    const { position, mode } = this.motion;
    return vec.addScaled(
      position,
      vec.UP,
      eyeHeight(this.info, mode, this.#state.settings.character),
    );
  }

  get direction(): Vec3 {
    return directionOf(this.controls);
  }

  get wish(): Vec3 {
    const { forward, right, yaw } = this.controls;
    return vec.limit(lock(this.info, turned(vec.of(right, 0, -forward), yaw)), 1);
  }

  get world(): Queries {
    if (this.#world) return this.#world;

    // Its footing is put back however far that has gone since, so a teleport always takes it along.
    const { seam } = this.#state.bodies, { position, footing } = this.motion;
    const ground = footing && seam.present(footing.body);
    const gone = ground ? vec.distance(pose.toWorld(ground, footing.local), position) : 0;
    const hides = (body: BodyId) => this.passesThrough(body);
    return this.#world = seam.seenAt(this.viewTick, position, hides, SEEN_RANGE + gone);
  }

  get isClearOfBodies(): boolean {
    const { physics, settings: { character } } = this.#state, { position, footing } = this.motion;
    if (footing || this.info.shape) return false;
    return !physics.engine.hasBodyNear(position, Math.max(SEEN_RANGE, reachOf(character)));
  }

  passesThrough(body: BodyId): boolean {
    return this.#state.parts.some((part) => part.passesThrough?.(this.get(part), body));
  }

  get bridge(): Bridge | undefined {
    const { bridge } = this.info;
    return bridge === null ? undefined : this.#state.bridges.get(bridge);
  }

  socket(name: string): Vec3 {
    return socketOf(this.info, name, { position: this.motion.position, yaw: this.controls.yaw });
  }

  input<T>(input: Input<T>): T {
    const value = this.#turn ? this.#turn.read(input) : input.neutral;
    if (this.#isInRide && JSON.stringify(value) !== JSON.stringify(input.neutral)) {
      this.wasSteered = true;
    }
    return value;
  }

  get<T>(part: Part<T>): T {
    return partOf(this.#holder.parts, part);
  }

  set<T>(part: Part<T>, value: T): void {
    const parts = { ...this.#holder.parts };
    parts[part.name] = part.field.accept(value, part.name);
    this.#holder.parts = parts;
  }

  move(change: Partial<PawnMotion>): void {
    const { info, motion: before } = this, motion = { ...before, ...change };
    // A pawn that falls for ever stops at the edge of the world, rather than failing every step.
    motion.position = vec.within(lock(info, motion.position, before.position), rule.WORLD_LIMIT);
    motion.velocity = vec.within(lock(info, motion.velocity), MAX_SPEED);
    this.set(this.#state.motion, motion);
  }

  /** Puts it somewhere at rest, whatever is locked and whatever held it. */
  place(position: Vec3): void {
    const { motion, crush } = this.#state;
    this.set(motion, {
      ...this.motion,
      position,
      velocity: vec.ZERO,
      footing: null,
      carrier: null,
    });
    this.set(crush, null);
  }

  /** Moves it to a new place on whatever it stands on. */
  shift(change: Partial<PawnMotion>): void {
    this.move(change);
    const { position, footing } = this.motion;
    if (!footing) return;

    const ground = this.riding === null &&
      this.#state.bodies.seam.poseAt(footing.body, this.viewTick);
    this.move({ footing: ground ? { ...footing, local: pose.toLocal(ground, position) } : null });
  }

  follow(target: Vec3, velocity: Vec3): Vec3 {
    const { bridge, info, motion: { position } } = this;
    if (bridge) {
      this.shift({ position: bridge.follow(this, lock(info, target, position)), velocity });
    }
    return this.motion.position;
  }

  slide(from: Vec3, to: Vec3): Vec3 {
    const { shape } = this.info, { character } = this.#state.settings;
    const world = blockersOf(this.#state, this), target = lock(this.info, to, from);
    return shape
      ? sweepShape(world, shape, from, target).position
      : moveCapsule(from, target, world, character, this.motion.mode === "crouching");
  }

  pushBody(body: BodyId, impulse: Vec3, point: Vec3): void {
    const { bodies, islands } = this.#state;
    if (!bodies.get(body)) return;
    if (this.role === "host") bodies.applyImpulse(body, impulse, point);
    else if (vec.isFinite(impulse) && vec.isFinite(point)) bodies.seam.impel(body, impulse, point);
    islands?.nudge(this, body);
  }

  /** Runs the tick. */
  advance(): void {
    const { islands } = this.#state;
    if (islands) islands.around(this, this.#advance.bind(this));
    else this.#advance();
  }

  /** It is carried by its footing, then moved by its ride or its bridge, and then each part steps. */
  #advance(): void {
    const state = this.#state, { parts, net } = state, { yaw, pitch } = this.controls;
    const before = this.motion;
    if (yaw !== before.yaw || pitch !== before.pitch) this.move({ yaw, pitch });
    if (before.footing || before.carrier) {
      this.#followFooting();
      followCarrier(state, this);
      this.carriedBy = vec.subtract(this.motion.position, before.position);
    }
    if (parts.some(this.#waitsFor, this)) return this.bridge?.wait?.(this);

    const isRiding = this.riding !== null, { bridge } = this;
    if (!bridge || bridge.hasOwnPhysics || !yieldToBodies(state, this)) {
      if (isRiding) this.ride();
      else this.#moveFreely();
    }

    if (this.info.bridge === null && (isRiding || this.speedFactor !== 1)) {
      net.log.warn(
        `no bridge ${this.pawn}`,
        `Pawn ${this.pawn} has no bridge, so a ride does not move it and a load does not slow it. Give it one with pawns.setBridge.`,
      );
    }

    parts.forEach(this.#stepPart, this);
    if (bridge && !bridge.hasOwnPhysics) settleOnCarrier(state, this);
  }

  /** Runs one tick of the ride that it is on. */
  ride(): void {
    const { net } = this.#state, ride = this.#ride!;

    this.#isInRide = true;
    net.log.guard(`The ride "${ride.kind}"`, () => ride.step(this));
    this.#isInRide = false;
  }

  get #ride(): RideKind | undefined {
    return this.#state.rides.find(this.#isOn, this);
  }

  #isOn({ part }: RideKind): boolean {
    return this.get(part) !== null;
  }

  #waitsFor(part: Part<unknown> & PartOptions<unknown>): boolean | undefined {
    return part.waits?.(this.get(part), this);
  }

  #stepPart(part: Part<unknown> & PartOptions<unknown>): void {
    try {
      part.step?.(this, this.get(part));
    } catch (error) {
      this.#state.net.log.report(`The part "${part.name}"`, error);
    }
  }

  #moveFreely(): void {
    const { bridge: kind } = this.info, watch = this.#state.slowdownWatch;
    const from = this.motion.position;
    this.#wasFactorRead = false;
    try {
      this.bridge?.step(this);
    } catch (error) {
      return this.#state.net.log.report(`The bridge "${kind}"`, error);
    }

    if (kind === null || watch.trusts(kind)) return;
    if (this.#wasFactorRead) return watch.noteRead(kind);
    if (this.speedFactor !== 1 && !vec.equal(from, this.motion.position)) watch.noteHeedless(kind);
  }

  /** Goes where its footing has taken it since the last step. */
  #followFooting(): void {
    const { footing } = this.motion, { bodies } = this.#state;
    if (!footing) return;

    const ground = bodies.get(footing.body)?.suspended === false &&
      bodies.seam.poseAt(footing.body, this.viewTick);
    const position = ground && pose.toWorld(ground, footing.local);
    if (!position) this.move({ footing: null });
    // Along a locked axis, the body slips beneath it.
    else if (this.info.locked.position.length > 0) this.shift({ position });
    else this.move({ position });
    this.#world = undefined;
  }
}
