// On the host: the game's calls, and every other change to the table of ropes but a cut.

import type { Pawns } from "../bridge/mod.ts";
import { type BodyId, clamp, describe, invalid, type PawnId } from "../common/mod.ts";
import { readOptions, type RopeId, RopekitError, rule, vec, type Vec3 } from "../common/mod.ts";
import { type Stream, ticksIn } from "../net/mod.ts";
import type { Bodies } from "../physics/mod.ts";
import type { Anchors } from "./anchors.ts";
import type { RopeEnd, RopeEvents } from "./api.ts";
import { type GivenEnd, readEnd, readLength, readPoint } from "./arguments.ts";
import { readShare, readWhichEnd } from "./arguments.ts";
import type { Publisher } from "./publisher.ts";
import { lengthOfRoute, MOST_VIAS } from "./route.ts";
import type { RopeHooks } from "./seam.ts";
import type { Simulation } from "./simulation.ts";
import { MAX_SEGMENTS } from "./solver/mod.ts";
import { ENDS, FREE, isLoose, MOST_IMPULSE, MOST_WIND, placeOf, THE_WIND } from "./state.ts";
import { LONGEST_GLIDE, type RopeRow, type RopeState, thingOf } from "./state.ts";
import type { Strand } from "./strand.ts";
import type { Tearing } from "./tearing.ts";

/** Seconds that a rope outlasts its last anchor. */
const LOOSE_LIFE = 2;
/** In m: a rope that never had an anchor is loose once it has fallen below this. */
const ABYSS = -10_000;
/** Ticks without a change after which a length or a moving end is told as final. */
const IDLE_TICKS = 12;
/** The range of a rope's segments when a spawn does not give their count. */
const FEWEST_SEGMENTS = 8, MOST_SEGMENTS = 64;

export interface RiggingParts {
  readonly state: RopeState;
  readonly simulation: Simulation;
  readonly anchors: Anchors;
  readonly publisher: Publisher;
  readonly tearing: Tearing;
  readonly bodies: Bodies;
  readonly pawns: Pawns;
}

export class Rigging {
  readonly hooks: { [Name in keyof RopeHooks]: RopeHooks[Name][] } = {
    "before-cut": [],
    "after-cut": [],
    "before-remove": [],
    "before-untie": [],
  };
  /** The ropes whose `before-cut` hooks are running, and whether one has asked to remove each. */
  readonly beingCut = new Map<RopeId, boolean>();

  readonly #parts: RiggingParts;
  /** What hooks are being told of, so that a hook that asks for the same does not recur. */
  readonly #underWay = new Set<string>();
  /** Ropes whose length or moving end has changed lately. */
  readonly #changing = new Set<RopeId>();
  /** Ropes with an anchor that was teleported since the last step. */
  readonly #uprooted = new Set<RopeId>();

  constructor(parts: RiggingParts) {
    this.#parts = parts;
    const { state, bodies, pawns } = parts;

    bodies.seam.hook("before-remove", (body) => this.#untieAll(body, "body-removed"));
    pawns.seam.hook("before-remove", (pawn) => this.#untieAll(pawn, "pawn-removed"));
    bodies.seam.hook("teleported", (body) => this.#uproot(body));
    pawns.seam.hook("teleported", (pawn) => this.#uproot(pawn));
    state.net.hook("clear", () => {
      for (const rope of state.rows.ids()) this.remove(rope);
      if (state.wind.size > 0) this.setWind(vec.ZERO);
    });
    state.net.hook("resync", () => {
      this.#uprooted.clear();
      this.#changing.clear();
      if (state.net.isHost) { for (const rope of state.rows.ids()) this.#changing.add(rope); }
    });
  }

  spawn(options: unknown): RopeId {
    const { state, simulation, publisher } = this.#parts, { presets, maxRopes } = state.settings;
    state.net.requireHost("ropes.spawn()");
    const given = readOptions("ropes.spawn", {
      preset: rule.choice(Object.keys(presets), "rope"),
      from: readEnd,
      to: readEnd,
      via: rule.list(readPoint, { max: MOST_VIAS }),
      length: rule.optional(readLength),
      segments: rule.optional(rule.number({ min: 1, max: MAX_SEGMENTS, integer: true })),
    }, options);

    const [from, to] = ENDS.map((end) => this.#locate(given[end], `ropes.spawn.${end}`));
    const route = [from, ...given.via, to];
    const length = given.length ??
      readLength(lengthOfRoute(route), "ropes.spawn.length, which defaults to the distance,");
    if (state.rows.size >= maxRopes) {
      const message = `There are ${maxRopes} ropes already. Remove one, or raise ropes().maxRopes.`;
      throw new RopekitError("limit", message);
    }

    const { preset } = given, wanted = Math.round(length / presets[preset].segmentLength);
    const segments = given.segments ?? clamp(wanted, FEWEST_SEGMENTS, MOST_SEGMENTS);
    const ends = { from: given.from.anchor, to: given.to.anchor };
    const rope = state.rows.add({ preset, segments, ...ends, expires: null });

    state.lengths.rest(rope, length);
    for (const end of ENDS) this.#startMoving(rope, end, given[end]);
    publisher.place(simulation.lay(rope, state.rows.get(rope)!, route, state.lengthOf(rope)));
    return rope;
  }

  remove(rope: RopeId): void {
    this.require("ropes.remove", rope);
    if (this.beingCut.has(rope)) return void this.beingCut.set(rope, true);

    if (this.#tell(`remove ${rope}`, this.hooks["before-remove"], (hook) => hook(rope))) {
      this.#parts.state.rows.remove(rope);
    }
  }

  tie(rope: RopeId, which: RopeEnd, anchor: unknown): void {
    const { state: { rows } } = this.#parts, strand = this.require("ropes.tie", rope);
    const end = readWhichEnd(which, "ropes.tie(end)"), given = readEnd(anchor, "ropes.tie(anchor)");
    if (given.anchor.kind === "free") {
      throw invalid("ropes.tie(anchor)", "something to tie to", anchor);
    }
    const point = this.#locate(given, "ropes.tie(anchor)");

    if (!this.#release(strand, end) || !rows.has(rope)) return;
    rows.update(rope, { [end]: given.anchor, expires: null });
    this.#startMoving(rope, end, given);
    if (vec.distance(strand.pointAt(placeOf(end)), point) > LONGEST_GLIDE) this.#uprooted.add(rope);
  }

  untie(rope: RopeId, which: RopeEnd, reason: RopeEvents["anchor-lost"]["reason"]): void {
    const { state } = this.#parts, strand = this.require("ropes.untie", rope);
    const end = readWhichEnd(which, "ropes.untie(end)");
    if (strand.row[end].kind === "free" || !this.#release(strand, end)) return;

    const row = state.rows.get(rope);
    if (!row) return;
    state.rows.set(rope, this.withLifetime({ ...row, [end]: FREE }));
    state.anchorLost.emit({ rope, end, reason });
  }

  setLength(rope: RopeId, length: number): void {
    const { state } = this.#parts;
    this.require("ropes.setLength", rope);
    if (Math.abs(readLength(length, "ropes.setLength(length)") - state.lengthOf(rope)) < 0.0005) {
      return;
    }

    state.lengths.set(rope, length);
    this.#changing.add(rope);
  }

  moveAnchor(named: RopeId, which: RopeEnd, to: Vec3): void {
    const { state } = this.#parts, end = readWhichEnd(which, "ropes.moveAnchor(end)");
    const { id: rope, row } = this.require(
      "ropes.moveAnchor",
      state.trace(named, placeOf(end))?.rope ?? named,
    );
    const point = readPoint(to, "ropes.moveAnchor(point)");
    if (row[end].kind !== "moving") {
      const message = `ropes.moveAnchor: that end is ${
        row[end].kind
      }. Tie it to { moving: point }.`;
      throw new RopekitError("wrong-state", message);
    }

    const stream = state.movingEnds[end], travel = vec.distance(stream.sample(rope)!.value, point);
    if (travel < 0.001) return;
    this.#changing.add(rope);
    if (travel <= LONGEST_GLIDE) return stream.set(rope, point);
    stream.place(rope, point);
    this.#uprooted.add(rope);
  }

  applyImpulse(rope: RopeId, given: Vec3, place: unknown): void {
    this.require("ropes.applyImpulse", rope);
    const check = rule.vector({ unit: "N·s", limit: MOST_IMPULSE });
    const impulse = check(given, "ropes.applyImpulse(impulse)");
    const { at } = readOptions("ropes.applyImpulse", { at: readShare }, place);
    this.#parts.state.struck.emit({ rope, at, impulse });
  }

  setWind(wind: Vec3): void {
    const { state } = this.#parts;
    state.net.requireHost("ropes.setWind()");
    const velocity = rule.vector({ unit: "m/s", limit: MOST_WIND })(wind, "ropes.setWind(wind)");
    state.wind.set(THE_WIND, { velocity });
  }

  tiedTo(thing: BodyId | PawnId): { rope: RopeId; end: RopeEnd }[] {
    const found = [];
    for (const [rope, row] of this.#parts.state.rows) {
      for (const end of ENDS) if (thingOf(row[end]) === thing) found.push({ rope, end });
    }
    return found;
  }

  /** Starts the row's last seconds, if it has no anchor. */
  withLifetime(row: RopeRow): RopeRow {
    const expires = row.expires ?? this.#parts.state.net.tick + ticksIn(LOOSE_LIFE);
    return { ...row, expires: isLoose(row) ? expires : null };
  }

  /** Throws unless this is the host and the rope exists. */
  require(call: string, rope: RopeId, instead?: string): Strand {
    this.#parts.state.net.requireHost(`${call}()`, instead);
    const strand = this.#parts.simulation.strands.get(rope), { cuts } = this.#parts.state;
    if (strand) return strand;

    const advice = cuts.has(rope) ? " It was cut: ropes.cutOf() gives its pieces." : "";
    throw new RopekitError("stale-id", `${call}: there is no rope ${describe(rope)}.${advice}`);
  }

  /** Removes the ropes whose time is up, and closes the streams that have stopped changing. */
  tidy(): void {
    const { state, simulation } = this.#parts, { rows, lengths, movingEnds, net: { tick } } = state;
    for (const strand of simulation.busy) {
      const { id, row } = strand;
      if (row.expires !== null) {
        if (tick >= row.expires) this.remove(id);
      } else if (isLoose(row) && !strand.isAsleep && strand.pointAt(0).y < ABYSS) {
        rows.set(id, this.withLifetime(row));
      }
    }

    for (const rope of this.#changing) {
      const areDone = [
        this.#close(lengths, rope),
        this.#close(movingEnds.from, rope),
        this.#close(movingEnds.to, rope),
      ];
      if (areDone.every(Boolean)) this.#changing.delete(rope);
    }
  }

  /** Lays the ropes of teleported anchors afresh. It runs once bodies and pawns have moved. */
  replant(): void {
    const { simulation: { strands, world }, anchors, publisher, tearing } = this.#parts;
    for (const rope of this.#uprooted) {
      const strand = strands.get(rope);
      if (!strand) continue;

      // A rope with one pin is carried along by the solver, in the shape that it has.
      const [from, to] = ENDS.map((end) => anchors.simulated(rope, end, strand.row[end]));
      strand.pin("from", from);
      strand.pin("to", to);
      if (from && to) world.lay(strand.handle, strand.pins.from!, strand.pins.to!);
      tearing.spare(strand);
      publisher.place(strand);
    }
    this.#uprooted.clear();
  }

  /** Where a described end is now. It throws if what it names does not exist. */
  #locate({ anchor, start }: GivenEnd, key: string): Vec3 {
    const { anchors, pawns } = this.#parts;
    const point = start ?? anchors.locate(anchor);
    if (!point) {
      const message = `${key}: there is no ${anchor.kind} ${describe(thingOf(anchor))}.`;
      throw new RopekitError("stale-id", message);
    }
    if (anchor.kind === "pawn") {
      const names = pawns.get(anchor.pawn)!.sockets.map(({ name }) => name);
      rule.choice([...new Set(["hand", "overhead", "waist", ...names])])(
        anchor.socket,
        `${key}.socket`,
      );
    }
    return readPoint(point, key);
  }

  #startMoving(rope: RopeId, end: RopeEnd, { anchor, start }: GivenEnd): void {
    if (anchor.kind !== "moving" || !start) return;
    this.#parts.state.movingEnds[end].place(rope, start);
    this.#changing.add(rope);
  }

  /** Tells features that an end is to be freed. False means that they are being told already. */
  #release({ id, row }: Strand, end: RopeEnd): boolean {
    return row[end].kind === "free" ||
      this.#tell(`untie ${id} ${end}`, this.hooks["before-untie"], (hook) => hook(id, end));
  }

  #tell<Hook>(what: string, hooks: readonly Hook[], call: (hook: Hook) => void): boolean {
    if (this.#underWay.has(what)) return false;
    this.#underWay.add(what);
    for (const hook of hooks) this.#parts.state.net.log.guard("A hook on ropes", () => call(hook));
    return this.#underWay.delete(what);
  }

  #untieAll(thing: BodyId | PawnId, reason: "body-removed" | "pawn-removed"): void {
    for (const { rope, end } of this.tiedTo(thing)) {
      if (this.#parts.state.rows.has(rope)) this.untie(rope, end, reason);
    }
  }

  #uproot(thing: BodyId | PawnId): void {
    for (const { rope } of this.tiedTo(thing)) this.#uprooted.add(rope);
  }

  /** Tells a stream's value as final once it is idle, and says whether it is final. */
  #close<T>(stream: Stream<RopeId, T>, rope: RopeId): boolean {
    const last = stream.sample(rope);
    if (!last || last.resting) return true;
    if (this.#parts.state.net.tick - last.tick < IDLE_TICKS) return false;
    stream.rest(rope, last.value);
    return true;
  }
}
