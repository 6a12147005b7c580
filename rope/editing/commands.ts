// On the host: the game's calls on ropes, but for a cut, and the hooks that tell features of them.

import { type BodyId, clamp, describe, invalid, type PawnId } from "../../common/mod.ts";
import { readOptions, type RopeId, RopekitError, rule, vec, type Vec3 } from "../../common/mod.ts";
import type { RopeEvents } from "../api.ts";
import type { RopeEnd } from "../places.ts";
import { type GivenEnd, readEnd, readLength, readPoint } from "./arguments.ts";
import { readShare, readWhichEnd } from "./arguments.ts";
import { lengthOfRoute, MOST_VIAS } from "../path/polyline.ts";
import type { RopeHooks } from "../seam.ts";
import { MAX_SEGMENTS } from "../solver/mod.ts";
import {
  ENDS,
  FREE,
  LONGEST_GLIDE,
  MOST_IMPULSE,
  MOST_WIND,
  placeOf,
  THE_WIND,
  thingOf,
} from "../state.ts";
import type { Strand } from "../simulation/strand.ts";
import type { Cleanup, HostParts } from "./cleanup.ts";

/** The range of a rope's segments when a spawn does not give their count. */
const FEWEST_SEGMENTS = 8, MOST_SEGMENTS = 64;

export class Commands {
  readonly hooks: { [Name in keyof RopeHooks]: RopeHooks[Name][] } = {
    "before-cut": [],
    "after-cut": [],
    "before-remove": [],
    "before-untie": [],
  };
  /** The ropes whose `before-cut` hooks are running, and whether one has asked to remove each. */
  readonly beingCut = new Map<RopeId, boolean>();

  readonly #parts: HostParts;
  readonly #cleanup: Cleanup;
  /** What hooks are being told of, so that a hook that asks for the same does not recur. */
  readonly #underWay = new Set<string>();

  constructor(parts: HostParts, cleanup: Cleanup) {
    this.#parts = parts;
    this.#cleanup = cleanup;
    const { state, bodies, pawns } = parts;

    bodies.seam.hook("before-remove", (body) => this.#untieAll(body, "body-removed"));
    pawns.seam.hook("before-remove", (pawn) => this.#untieAll(pawn, "pawn-removed"));
    state.net.hook("clear", () => {
      for (const rope of state.rows.ids()) this.remove(rope);
      if (state.wind.size > 0) this.setWind(vec.ZERO);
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
    if (vec.distance(strand.pointAt(placeOf(end)), point) > LONGEST_GLIDE) {
      this.#cleanup.uproot(rope);
    }
  }

  untie(rope: RopeId, which: RopeEnd, reason: RopeEvents["anchor-lost"]["reason"]): void {
    const { state } = this.#parts, strand = this.require("ropes.untie", rope);
    const end = readWhichEnd(which, "ropes.untie(end)");
    if (strand.row[end].kind === "free" || !this.#release(strand, end)) return;

    const row = state.rows.get(rope);
    if (!row) return;
    state.rows.set(rope, state.withLifetime({ ...row, [end]: FREE }));
    state.anchorLost.emit({ rope, end, reason });
  }

  setLength(rope: RopeId, length: number): void {
    const { state } = this.#parts;
    this.require("ropes.setLength", rope);
    if (Math.abs(readLength(length, "ropes.setLength(length)") - state.lengthOf(rope)) < 0.0005) {
      return;
    }

    state.lengths.set(rope, length);
    this.#cleanup.noteChange(rope);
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
    this.#cleanup.noteChange(rope);
    if (travel <= LONGEST_GLIDE) return stream.set(rope, point);
    stream.place(rope, point);
    this.#cleanup.uproot(rope);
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

  /** Throws unless this is the host and the rope exists. */
  require(call: string, rope: RopeId, instead?: string): Strand {
    this.#parts.state.net.requireHost(`${call}()`, instead);
    const strand = this.#parts.simulation.strands.get(rope), { cuts } = this.#parts.state;
    if (strand) return strand;

    const advice = cuts.has(rope) ? " It was cut: ropes.cutOf() gives its pieces." : "";
    throw new RopekitError("stale-id", `${call}: there is no rope ${describe(rope)}.${advice}`);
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
    this.#cleanup.noteChange(rope);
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
    for (const { rope, end } of this.#parts.state.tiedTo(thing)) {
      if (this.#parts.state.rows.has(rope)) this.untie(rope, end, reason);
    }
  }
}
