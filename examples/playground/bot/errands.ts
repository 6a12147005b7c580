// What a bot does: throws a crate, rides the zipline, and does the same at the other end. In the
// camp it leaves all that to help whoever takes hold of the sofa. It has only what a player has, which
// is its own room's reads, input and requests.

import { type BodyId, type PawnView, TICK_RATE, type Vec3 } from "ropekit";
import { follow, inWorld } from "../../shared/sharing_a_load.ts";
import { at, mesaNearest, MESAS } from "../level/ground.ts";
import type { PlaygroundRoom } from "../level/setup.ts";
import { loadOf, otherEnd } from "./helping.ts";

/** An errand yields once a frame. */
type Errand = Generator<void, void, void>;

/** For each end of the zipline: where to wait for it, and where to throw crates. */
const ENDS = {
  camp: { stop: at(4, 0, -5), yaw: 0, yard: at(-1, 0, 2) },
  quarry: { stop: at(4, -4, -31.6), yaw: Math.PI, yard: at(4, -4, -39) },
};

/** Radians a tick. */
const TURN_RATE = 0.09;

const gap = (a: Vec3, b: Vec3) => Math.hypot(a.x - b.x, a.z - b.z);

export class Errands {
  readonly #room: PlaygroundRoom;
  #script = this.#live();
  /** While this is under way, the script is not. */
  #help: Errand | undefined;
  #view!: PawnView;
  #look = { yaw: 0, pitch: 0 };
  #ticks = 0;
  #lastTick: number;

  constructor(room: PlaygroundRoom) {
    this.#room = room;
    this.#lastTick = room.tick;
  }

  /** Gives this frame's input. Call it before `room.update`. */
  think(): void {
    const { pawns, tick } = this.#room;
    const view = pawns.own === null ? undefined : pawns.view(pawns.own);
    [this.#ticks, this.#lastTick] = [Math.max(0, tick - this.#lastTick), tick];
    if (!view) return;

    this.#view = view;
    pawns.input({ move: {}, jump: false, sprint: false });
    if (!this.#help && this.#isWanted()) this.#help = this.#carrySofa();
    if ((this.#help ?? this.#script).next().done) {
      [this.#help, this.#script] = [undefined, this.#live()];
    }
    pawns.input({ look: this.#look });
  }

  *#live(): Errand {
    for (;;) {
      const isAtCamp = mesaNearest(this.#view.position) === MESAS.camp;
      const { stop, yaw, yard } = isAtCamp ? ENDS.camp : ENDS.quarry;
      yield* this.#throwCrate(yard);
      yield* this.#walk(() => stop, 0.5);
      yield* this.#ride(yaw);
    }
  }

  #isWanted(): boolean {
    const load = loadOf(this.#room), { mode, position } = this.#view;
    return load !== undefined && mode === "walking" &&
      mesaNearest(position) === mesaNearest(this.#room.bodies.pose(load.body)!.position);
  }

  *#carrySofa(): Errand {
    const room = this.#room, { carry } = room;
    if (carry.heldBy() !== null) carry.drop();

    const end = () => {
      const load = loadOf(room);
      return load && inWorld(room, load, otherEnd(room, load));
    };
    yield* this.#walk(end, 1.7);
    yield* this.#within(0.3, () => {
      const to = end(), { eye } = this.#view;
      if (!to) return true;
      this.#turnTo(Math.atan2(eye.x - to.x, eye.z - to.z));
      this.#look.pitch = Math.atan2(to.y - eye.y, gap(eye, to));
    });

    let load = loadOf(room);
    if (load) carry.grab(load.body, { point: otherEnd(room, load) });
    yield* this.#within(0.2);

    while ((load = loadOf(room)) && carry.graspOf()) {
      const input = follow(room, load, room.pawns.own!, this.#ticks / TICK_RATE);
      room.pawns.input(input);
      this.#look = input.look;
      yield;
    }
    if (carry.heldBy() !== null) carry.drop();
    this.#look.pitch = 0;
    yield* this.#within(0.5);
  }

  *#throwCrate(yard: Vec3): Errand {
    const { carry } = this.#room, crate = this.#nearestCrate();
    if (crate === undefined) return;

    yield* this.#walk(() => this.#room.bodies.pose(crate)?.position, 1.6);
    carry.grab(crate);
    yield* this.#within(0.5);
    yield* this.#walk(() => yard, 3);

    this.#look.pitch = 0.9;
    yield* this.#within(0.7);
    carry.throw({ strength: 0.55 });
    yield* this.#within(1);
    this.#look.pitch = 0;
  }

  *#ride(yaw: number): Errand {
    const { playground, ziplines, pawns } = this.#room;
    yield* this.#within(1, () => void this.#turnTo(yaw));

    const line = playground.station("zipline")?.ropes[0];
    if (line !== undefined) ziplines.mount(line);
    yield* this.#within(0.5);
    yield* this.#within(10, () => !ziplines.rideOf(pawns.own!));
    yield* this.#within(1);
  }

  *#walk(goal: () => Vec3 | undefined, nearEnough: number): Errand {
    let blockedTicks = 0;

    yield* this.#within(8, () => {
      const { position, velocity } = this.#view, to = goal();
      if (!to || gap(position, to) < nearEnough) return true;
      if (this.#turnTo(Math.atan2(position.x - to.x, position.z - to.z)) > 0.6) return false;

      // It gets past whatever is in its way by hopping sideways.
      blockedTicks = Math.hypot(velocity.x, velocity.z) < 1 ? blockedTicks + this.#ticks : 0;
      const isBlocked = blockedTicks > TICK_RATE / 3;
      this.#room.pawns.input({ move: { forward: 0.75, right: +isBlocked }, jump: isBlocked });
    });
  }

  /** Runs `step` each frame until it returns true, or the time is up. */
  *#within(seconds: number, step: () => boolean | void = () => false): Errand {
    for (let ticks = 0; ticks < seconds * TICK_RATE && !step(); ticks += this.#ticks) yield;
  }

  /** Turns part of the way, and returns the angle that was left. */
  #turnTo(yaw: number): number {
    const left = Math.atan2(Math.sin(yaw - this.#look.yaw), Math.cos(yaw - this.#look.yaw));
    this.#look.yaw += Math.sign(left) * Math.min(Math.abs(left), TURN_RATE * this.#ticks);
    return Math.abs(left);
  }

  /** The nearest loose crate on the ground that the bot stands on. */
  #nearestCrate(): BodyId | undefined {
    const { bodies, playground, carry } = this.#room, here = this.#view.position;
    const distanceTo = (body: BodyId) => {
      const place = bodies.pose(body)?.position;
      return place && Math.abs(place.y - here.y) < 1 ? gap(place, here) : Infinity;
    };

    return (["lightCrate", "spareCrate", "firstLoad", "secondLoad"] as const)
      .flatMap((name) => playground.station(name)?.bodies ?? [])
      .filter((body) => carry.get(body)?.phase === "idle" && distanceTo(body) < 15)
      .sort((a, b) => distanceTo(a) - distanceTo(b))[0];
  }
}
