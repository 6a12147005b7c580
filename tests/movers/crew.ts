// Scripted players of the removals game. They use input and requests alone, and each goes by what
// its own room shows. A script is a generator that yields once a frame.

import assert from "node:assert/strict";
import { hostRoom, joinRoom } from "ropekit";
import { vec, wrapAngle } from "ropekit/extend";
import { createTestGame } from "ropekit/testing";
import { lookAt, otherEnd } from "../../examples/movers/bot/helping.ts";
import { areApart, gap, headingFor, stride, yawToward } from "../../examples/movers/bot/walking.ts";
import { choicesOf } from "../../examples/movers/choices.ts";
import { pieceOf } from "../../examples/movers/level/furniture.ts";
import { at, HOIST, VAN } from "../../examples/movers/level/plan.ts";
import { loadWorld } from "../../examples/movers/level/world.ts";
import { setup } from "../../examples/movers/rules/setup.ts";
import { follow, inWorld } from "../../examples/shared/sharing_a_load.ts";

const STILL = { forward: 0, right: 0 };

export async function gather(players, seed = 1, restore = undefined) {
  const complaints = [], complain = (...what) => complaints.push(what.join(" "));
  const game = await createTestGame({
    clients: players - 1,
    link: { roundTrip: 0.15, jitter: 0.01, loss: 0.02 },
    seed,
    load: loadWorld,
    unload: (physics) => physics.dispose(),
    open({ transport, code }, physics) {
      const options = {
        ...setup(physics, ""),
        transport,
        logger: { warn: complain, error: complain },
      };
      return code ? joinRoom({ ...options, code }) : hostRoom({ ...options, restore });
    },
  });
  game.run(1);

  /** Runs scripts side by side, until all have ended. */
  function play(...scripts) {
    while ((scripts = scripts.filter((script) => !script.next().done)).length > 0) game.run(1 / 60);
  }
  const movers = game.rooms.map((room) => new Mover(room));
  return { game, movers, complaints, play, [Symbol.dispose]: () => game.close() };
}

export class Mover {
  constructor(readonly room) {}

  get view() {
    return this.room.pawns.view(this.room.pawns.own);
  }

  item(kind) {
    return this.room.movers.items().find((item) => item.kind === kind);
  }

  placeOf(kind, point = at(0, 0, 0)) {
    return inWorld(this.room, this.item(kind), point);
  }

  /** Runs `step` each frame until it returns true, for at most 40 virtual seconds. */
  *until(what, step) {
    for (let frame = 0; !step(); frame++) {
      if (frame === 2400) assert.fail(`Never saw ${what}. ${this.#report()}`);
      yield;
    }
    this.room.pawns.input({ move: STILL, sprint: false });
  }

  *wait(seconds) {
    for (let frame = 0; frame < seconds * 60; frame++) yield;
  }

  /** With `facing`, it keeps its eyes on that and walks crabwise. */
  *walk(goal, { near = 0.25, pace = 1, pitch = 0, facing } = {}) {
    const { room } = this;
    let frames = 0;
    yield* this.until(`a walk to ${JSON.stringify(goal)}`, () => {
      const { position, yaw } = this.view, left = gap(position, goal);
      if (left < near && !areApart(position, goal)) return true;

      const heading = headingFor(room, room.pawns.own, goal);
      const wanted = facing ? yawToward(position, facing()) : heading;
      const look = { yaw: yaw + Math.max(-0.04, Math.min(0.04, wrapAngle(wanted - yaw))), pitch };
      const isTurning = Math.abs(wrapAngle(wanted - yaw)) > 0.7;
      const move = stride(heading, look.yaw, isTurning ? 0 : Math.min(pace, 0.3 + left));
      // A walk that takes this long is shut in by furniture, which a person would climb over.
      room.pawns.input({ move, look, jump: ++frames > 1200 && frames % 60 === 0 });
    });
  }

  /** Gets out of everyone's way. */
  *standBy() {
    yield* this.walk(at(6, 0, 3 + this.room.names.seatOf(this.room.player)));
  }

  *makeWayFor(kind) {
    yield* this.standBy();
    yield* this.until(`the ${kind} to be outside`, () => this.placeOf(kind).z > 3);
  }

  /** Turns the view gently, as one does with something in hand. */
  *turn({ yaw = this.view.yaw, pitch = this.view.pitch }, rate = 0.015) {
    const toward = (from, off) => from + Math.max(-rate, Math.min(rate, off));
    yield* this.until("a turn", () => {
      const now = this.view, across = wrapAngle(yaw - now.yaw), up = pitch - now.pitch;
      this.room.pawns.input({
        look: { yaw: toward(now.yaw, across), pitch: toward(now.pitch, up) },
      });
      return Math.hypot(across, up) < 0.01;
    });
  }

  *grab(kind, point) {
    const { room } = this, { body } = this.item(kind);
    yield* this.turn(lookAt(room, room.pawns.own, this.placeOf(kind, point)), 0.1);
    yield* this.until(`the ${kind} to be in reach`, () => !room.carry.check.grab(body, { point }));
    room.carry.grab(body, { point });
    yield* this.wait(0.4);
  }

  /** The pitch that has the point in hand this high above the feet. */
  #pitchFor(height) {
    const { eye, position } = this.view, { distance } = this.room.carry.graspOf();
    return Math.asin(Math.max(-0.95, (position.y + height - eye.y) / distance));
  }

  *#bringTo(distance) {
    const { carry } = this.room;
    yield* this.until("the load to come to hand", () => {
      const off = distance - carry.graspOf().distance;
      carry.input({ push: Math.abs(off) < 0.03 ? 0 : Math.sign(off) / 2 });
      return Math.abs(off) < 0.03;
    });
  }

  *#setDown(kind, height) {
    yield* this.turn({ pitch: this.#pitchFor(height) }, 0.008);
    yield* this.wait(0.8);
    this.room.carry.drop();
    yield* this.until(`the ${kind} to count`, () => this.item(kind).isLoaded);
  }

  /** Fetches a piece that one can carry, and stands it at `across` and `along` the van. */
  *fetch(kind, across, along) {
    const { size } = pieceOf(kind), top = at(0, size.y * 0.45, 0), height = size.y * 0.95;
    yield* this.walk(this.placeOf(kind), { near: 1.4 });
    yield* this.grab(kind, top);
    yield* this.turn({ pitch: this.#pitchFor(Math.max(1.5, height + 0.35)) });
    yield* this.#bringTo(1.1);

    const pitch = this.#pitchFor(Math.max(1.5, height + 0.35));
    yield* this.walk(at(VAN.x + across, 0, VAN.rear + along - 1.2), { pace: 0.75, pitch });
    assert.ok(this.room.carry.graspOf(), `The ${kind} slipped. ${this.#report()}`);
    yield* this.turn({ yaw: Math.PI }, 0.03);
    yield* this.#bringTo(1.6);
    yield* this.#setDown(kind, height);
  }

  /** Takes the +x end of a long piece, and once it is borne by two, backs along `route`. */
  *lead(kind, route) {
    const { room } = this, { size } = pieceOf(kind), { body } = this.item(kind);
    const end = at(size.x / 2, size.y / 4, 0), facing = () => this.placeOf(kind, end);
    yield* this.walk(this.placeOf(kind, vec.add(end, at(1.2, 0, 0))));
    yield* this.grab(kind, end);
    yield* this.until("a second pair of hands", () => room.carry.holdersOf(body).length === 2);

    const pitch = this.#pitchFor(size.y * 0.75 + 0.55);
    yield* this.turn({ pitch });
    for (const goal of route) yield* this.walk(goal, { pace: 0.8, pitch, facing, near: 0.3 });
    yield* this.#setDown(kind, size.y * 0.75);
  }

  /** Takes the other end, and goes where the leader draws it. */
  *assist(kind) {
    const { room } = this, { carry, pawns } = room, { body } = this.item(kind);
    const leader = () => carry.holdersOf(body).find((pawn) => pawn !== pawns.own);
    yield* this.walk(this.placeOf(kind, at(-pieceOf(kind).size.x / 2 - 1.2, 0, 0)));
    yield* this.until("the leader to take hold", () => leader() !== undefined);
    yield* this.grab(kind, otherEnd(room, body, leader()));

    yield* this.until("the leader to let go", () => {
      if (leader() === undefined || !carry.graspOf()) return true;
      pawns.input(follow(room, { body, partner: leader() }, pawns.own, 1 / 60));
    });
    assert.ok(carry.graspOf(), `The ${kind} slipped. ${this.#report()}`);
    carry.drop();
  }

  /** Presses the key for the rope, once the prompt offers it. */
  *takeRope(label, stand) {
    const aim = { origin: this.view.eye, direction: vec.UP };
    const offer = () => choicesOf(this.room, aim).find((choice) => choice.label === label);
    yield* this.walk(stand);
    yield* this.until(label, offer);
    offer().act();
  }

  *lowerPiano() {
    const { hauling, movers } = this.room;
    yield* this.takeRope("Take the piano's rope", vec.add(HOIST.cleat, at(0.4, 0, 0)));
    yield* this.until("help with the rope", () => hauling.holders(movers.hoist()).length === 2);

    hauling.input({ pull: 1 });
    yield* this.until(
      "the piano to swing out",
      () => this.placeOf("piano").z > HOIST.pulley.z - 0.4,
    );
    hauling.input({ pull: 0 });
    yield* this.wait(2);
    hauling.input({ pull: -1 });
    yield* this.until("the piano to land", () => movers.hoist() === undefined);
    hauling.input({ pull: 0 });
    yield* this.wait(1);
  }

  *backUpRope() {
    yield* this.takeRope("Help with the rope", vec.add(HOIST.fairlead, at(0.6, 0, 1.5)));
    yield* this.until("the piano to land", () => this.room.movers.hoist() === undefined);
    yield* this.wait(1);
  }

  #report() {
    const { bodies, pawns } = this.room,
      brief = (point) => Object.values(point).map((n) => n.toFixed(2));
    return [
      ...[...pawns.ids()].map((pawn) => `pawn ${pawn}: ${brief(pawns.view(pawn).position)}`),
      ...[...bodies.ids()].map((id) =>
        `${bodies.get(id).kind}: ${brief(bodies.pose(id).position)}`
      ),
    ].join("; ");
  }
}
