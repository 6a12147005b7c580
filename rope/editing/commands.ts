// On the host: the game's calls on ropes, but for a cut, and the hooks that tell features of them.

import { type BodyId, clamp, describe, invalid, type PawnId } from "../../common/mod.ts";
import { readOptions, type RopeId, RopekitError, rule, vec, type Vec3 } from "../../common/mod.ts";
import type { RopeEvents } from "../api.ts";
import type { RopeEnd } from "../places.ts";
import { type GivenEnd, readEnd, readFixing, readLength, readPoint } from "./arguments.ts";
import { readShare, readWhichEnd } from "./arguments.ts";
import { lengthOfRoute, MOST_VIAS } from "../path/polyline.ts";
import { routesBetween } from "../path/routing.ts";
import { anchorOf, MOST_STOPS } from "../path/stops.ts";
import type { RopeHooks } from "../seam.ts";
import { MAX_SEGMENTS } from "../solver/mod.ts";
import {
  ENDS,
  FREE,
  knotOf,
  knotsOf,
  LONGEST_GLIDE,
  MOST_IMPULSE,
  MOST_WIND,
  type Place,
  placeOf,
  THE_WIND,
  thingOf,
  type TiedEnd,
} from "../state.ts";
import type { Strand } from "../simulation/strand.ts";
import type { Cleanup, HostParts } from "./cleanup.ts";
import { Rigging } from "./rigging.ts";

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
  readonly rigging: Rigging;

  readonly #parts: HostParts;
  readonly #cleanup: Cleanup;
  /** What hooks are being told of, so that a hook that asks for the same does not recur. */
  readonly #underWay = new Set<string>();

  constructor(parts: HostParts, cleanup: Cleanup) {
    this.#parts = parts;
    this.#cleanup = cleanup;
    const { state, bodies, pawns } = parts;

    this.rigging = new Rigging(parts, (rope, end) => this.untie(rope, end, "rope-removed"));

    bodies.seam.hook("before-remove", (body) => {
      this.#untieAll(body, "body-removed");
      this.rigging.dropFrom(body);
    });
    pawns.seam.hook("before-remove", (pawn) => this.#untieAll(pawn, "pawn-removed"));
    state.net.hook("clear", () => {
      for (const rope of state.rows.ids()) this.remove(rope);
      if (state.wind.size > 0) this.setWind(vec.ZERO);
    });
  }

  spawn(options: unknown): RopeId {
    const { state, simulation, paths, publisher } = this.#parts,
      { presets, maxRopes } = state.settings;
    state.net.requireHost("ropes.spawn()");
    const given = readOptions("ropes.spawn", {
      preset: rule.choice(Object.keys(presets), "rope"),
      from: readEnd,
      to: readEnd,
      via: rule.list(readPoint, { max: MOST_VIAS }),
      through: rule.list(readFixing, { max: MOST_STOPS }),
      length: rule.optional(readLength),
      segments: rule.optional(rule.number({ min: 1, max: MAX_SEGMENTS, integer: true })),
    }, options);

    const [from, to] = ENDS.map((end) => this.#locate(given[end], `ropes.spawn.${end}`));
    const pulleys = given.through.map((pulley, index) =>
      this.#locate({ anchor: anchorOf(pulley) }, `ropes.spawn.through[${index}]`)
    );
    const routes = routesBetween([from, ...pulleys, to], given.via);
    const route = [from, ...routes.flatMap((leg) => leg.slice(1))];
    this.rigging.checkRoom(placesOf(given.from, given.to), "ropes.spawn");
    const length = given.length ??
      readLength(lengthOfRoute(route), "ropes.spawn.length, which defaults to the distance,");
    if (state.rows.size >= maxRopes) {
      const message = `There are ${maxRopes} ropes already. Remove one, or raise ropes().maxRopes.`;
      throw new RopekitError("limit", message);
    }

    const { preset } = given, wanted = Math.round(length / presets[preset].segmentLength);
    const segments = given.segments ?? clamp(wanted, FEWEST_SEGMENTS, MOST_SEGMENTS);
    const ends = { from: this.#tiedEnd(given.from), to: this.#tiedEnd(given.to) };
    const stops = given.through.map((pulley) => ({ kind: "pulley" as const, ...pulley }));
    const rope = state.rows.add({ preset, segments, ...ends, stops, expires: null });

    state.lengths.rest(rope, length);
    for (const end of ENDS) this.#startMoving(rope, end, given[end]);
    const strand = simulation.lay(rope, state.rows.get(rope)!, route, state.lengthOf(rope));
    paths.lay(strand, routes);
    publisher.place(strand);
    return rope;
  }

  remove(rope: RopeId): void {
    const strand = this.require("ropes.remove", rope);
    if (this.beingCut.has(rope)) return void this.beingCut.set(rope, true);

    if (this.#tell(`remove ${rope}`, this.hooks["before-remove"], (hook) => hook(rope))) {
      this.#parts.state.rows.remove(rope);
      this.rigging.loosen(knotsOf(strand.row));
    }
  }

  tie(rope: RopeId, which: RopeEnd, anchor: unknown): void {
    const { state: { rows } } = this.#parts, strand = this.require("ropes.tie", rope);
    const end = readWhichEnd(which, "ropes.tie(end)"), given = readEnd(anchor, "ropes.tie(anchor)");
    if (given.anchor.kind === "free") {
      throw invalid("ropes.tie(anchor)", "something to tie to", anchor);
    }
    const point = this.#locate(given, "ropes.tie(anchor)");
    this.rigging.checkRoom(placesOf(given), "ropes.tie(anchor)");

    if (!this.#release(strand, end) || !rows.has(rope)) return;
    if (placesOf(given).some((place) => !rows.has(place.rope))) return;
    const old = knotOf(strand.row[end]);
    rows.update(rope, { [end]: this.#tiedEnd(given), expires: null });
    this.#startMoving(rope, end, given);
    this.#parts.paths.retie(strand);
    this.rigging.loosen(old === undefined ? [] : [old]);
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
    this.#parts.paths.retie(strand);
    this.rigging.loosen(knotsOf(row));
  }

  pin(rope: RopeId, to: unknown, place: unknown): void {
    const { rigging } = this, strand = this.require("ropes.pin", rope), key = "ropes.pin(to)";
    const { at } = readOptions("ropes.pin", { at: readShare }, place);
    const given = "rope" in Object(to)
      ? readEnd(to, key)
      : { anchor: anchorOf(readFixing(to, key)) };
    const { anchor } = given;
    this.#locate(given, key);
    rigging.checkRoom([{ rope, at }, ...placesOf(given)], "ropes.pin");

    if (anchor.kind === "rope") {
      rigging.hold(strand, { kind: "knot", at, knot: rigging.knotAt(anchor) });
    } else rigging.hold(strand, { kind: "pin", at, ...readFixing(to, key) });
  }

  unpin(rope: RopeId, place: unknown): void {
    const strand = this.require("ropes.unpin", rope);
    this.rigging.unpin(strand, readOptions("ropes.unpin", { at: readShare }, place).at);
  }

  setLength(rope: RopeId, length: number): void {
    const { state, simulation } = this.#parts;
    const strand = this.require("ropes.setLength", rope);
    if (readLength(length, "ropes.setLength(length)") === state.exactLength(rope)) return;

    state.askedLengths.set(rope, length);
    simulation.rouse(strand);
    if (Math.abs(length - state.lengthOf(rope)) < 0.0005) return;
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
    const { anchors, pawns, simulation } = this.#parts;
    const point = anchor.kind === "rope"
      ? simulation.strands.get(anchor.rope)?.pointAt(anchor.at)
      : start ?? anchors.locate(anchor);
    if (!point) {
      const id = anchor.kind === "rope" ? anchor.rope : thingOf(anchor);
      const message = `${key}: there is no ${anchor.kind} ${describe(id)}.`;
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

  /** An end as a row has it. A place on a rope gets its knot. */
  #tiedEnd({ anchor }: GivenEnd): TiedEnd {
    return anchor.kind === "rope" ? { ...anchor, knot: this.rigging.knotAt(anchor) } : anchor;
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

/** The places on ropes that ends are to be tied to. */
function placesOf(...ends: GivenEnd[]): Place[] {
  return ends.flatMap(({ anchor }) => anchor.kind === "rope" ? [anchor] : []);
}
