// On the host: changes to what holds ropes between their ends. A knot lasts while two places are
// tied in it, of which one is not an end.

import { type BodyId, clamp, describe, type RopeId, RopekitError } from "../../common/mod.ts";
import { ropeIn, SHORTEST_SECTION } from "../path/path.ts";
import { lengthOfRoute } from "../path/polyline.ts";
import { type KnotId, MOST_STOPS, type Stop } from "../path/stops.ts";
import type { Landmark } from "../path/tracer.ts";
import type { RopeEnd } from "../places.ts";
import type { Strand } from "../simulation/strand.ts";
import { ENDS, isLoose, knotOf, type Place, placeOf, type RopeRow } from "../state.ts";
import type { HostParts } from "./cleanup.ts";

/** A stop, with the share of its rope that is there now. */
interface Placed {
  readonly stop: Stop;
  readonly at: number;
}

/** All that lies along a rope. */
export interface Layout {
  readonly stops: readonly Placed[];
  readonly bends: readonly Landmark[];
}

export class Rigging {
  readonly #parts: HostParts;
  /** Frees an end whose knot has nothing left to hold it. */
  readonly #untie: (rope: RopeId, end: RopeEnd) => void;

  constructor(parts: HostParts, untie: (rope: RopeId, end: RopeEnd) => void) {
    this.#parts = parts;
    this.#untie = untie;
  }

  /** Throws unless these places can all be held. It changes nothing. */
  checkRoom(places: readonly Place[], key: string): void {
    const { knots, mostKnots } = this.#parts.state;
    if (places.length > 0 && knots.size + places.length > mostKnots) {
      throw new RopekitError(
        "limit",
        `${key}: there are ${mostKnots} knots already, twice maxRopes.`,
      );
    }
    for (const { rope, at } of places) {
      const strand = this.#parts.simulation.strands.get(rope);
      if (!strand) {
        throw new RopekitError("stale-id", `${key}: there is no rope ${describe(rope)}.`);
      }

      const added = places.filter((other) => other.rope === rope).length;
      if (strand.row.stops.length + added > MOST_STOPS && !this.#stopAt(strand, "knot", at)) {
        const message = `${key}: rope ${rope} has ${MOST_STOPS} pulleys, pins and knots already.`;
        throw new RopekitError("limit", message);
      }
    }
  }

  /** The knot at a place. It is tied now if there is none. */
  knotAt({ rope, at }: Place): KnotId {
    const { state, simulation } = this.#parts, strand = simulation.strands.get(rope)!;
    const known = this.#stopAt(strand, "knot", at);
    if (known?.kind === "knot") return known.knot;

    const knot = state.knots.add({});
    state.knotPlaces.place(knot, strand.pointAt(at));
    this.hold(strand, { kind: "knot", at, knot });
    return knot;
  }

  /** Adds a pin or a knot to a rope, in place of a pin that is there. */
  hold(strand: Strand, stop: Stop & { at: number }): void {
    const { stops, bends } = this.layoutOf(strand), old = this.#stopAt(strand, "pin", stop.at);
    const kept = stops.filter((placed) => placed.stop !== old || stop.kind !== "pin");
    const index = kept.findLastIndex(({ at }) => at <= stop.at) + 1;
    this.#set(strand, { stops: kept.toSpliced(index, 0, { stop, at: stop.at }), bends });
  }

  /** Takes away the pins and the knots at a place. */
  unpin(strand: Strand, at: number): void {
    const found = [this.#stopAt(strand, "pin", at), this.#stopAt(strand, "knot", at)];
    this.#drop(strand, (stop) => found.includes(stop));
    this.loosen(found.flatMap((stop) => stop?.kind === "knot" ? [stop.knot] : []));
  }

  /** Takes away the pulleys and the pins on a body. */
  dropFrom(body: BodyId): void {
    for (const strand of [...this.#parts.simulation.tiedTo(body)]) {
      this.#drop(strand, (stop) => stop.kind !== "knot" && stop.body === body);
    }
  }

  /** Has a free end run out through a pulley that the rest of its rope no longer reaches. */
  runOut(strand: Strand): void {
    const { path, row, id } = strand, length = this.#parts.state.lengthOf(id);
    for (const end of path?.row === row ? ENDS : []) {
      const section = path!.sections.at(-placeOf(end))!, last = row.stops.at(-placeOf(end));
      if (row[end].kind !== "free" || last?.kind !== "pulley") continue;

      const reach = end === "from" ? section.nodes.slice(1) : section.nodes.slice(0, -1);
      if (lengthOfRoute(reach.map(({ point }) => point)) < ropeIn(section, length)) continue;
      return this.#drop(strand, (stop) => stop === last);
    }
  }

  /** Undoes those of these knots that have too little left in them, or all of them if `isForced`. */
  loosen(knots: Iterable<KnotId>, isForced = false): void {
    const { state, simulation } = this.#parts;
    for (const knot of new Set(knots)) {
      if (!state.knots.has(knot)) continue;
      const { places, ends } = this.#membersOf(knot);

      if (places.length > 0 && places.length + ends.length > 1 && !isForced) {
        for (const { rope, end } of ends) this.#point(rope, end, places, knot);
        continue;
      }
      state.knots.remove(knot);
      for (const { rope, end } of ends) if (state.rows.has(rope)) this.#untie(rope, end);
      for (const strand of [...simulation.tiedTo(knot)]) {
        this.#drop(strand, (stop) => stop.kind === "knot" && stop.knot === knot);
      }
    }
  }

  layoutOf(strand: Strand): Layout {
    const landmarks = this.#parts.paths.landmarksOf(strand);
    const holds = landmarks.filter(({ isBend }) => !isBend).slice(1, -1);
    return {
      stops: strand.row.stops.map((stop, index) => ({ stop, at: holds.at(index)?.at ?? 0 })),
      bends: landmarks.filter(({ isBend }) => isBend),
    };
  }

  /** Gives a piece of a cut rope the part of its parent's layout from one share to another. */
  handOn(piece: Strand, { stops, bends }: Layout, start: number, end: number): void {
    const isIn = ({ at }: { at: number }) => at >= start && (at < end || end === 1);
    const within = (at: number) => clamp((at - start) / (end - start), 0, 1);

    this.#set(piece, {
      stops: stops.filter(isIn).map(({ stop, at }) => ({
        stop: stop.kind === "pulley" ? stop : { ...stop, at: within(at) },
        at: within(at),
      })),
      bends: bends.filter(isIn).map((bend) => ({ ...bend, at: within(bend.at) })),
    });
  }

  #stopAt({ id, row }: Strand, kind: "pin" | "knot", at: number): Stop | undefined {
    const near = SHORTEST_SECTION / this.#parts.state.lengthOf(id);
    return row.stops.find((stop) => stop.kind === kind && Math.abs(stop.at - at) <= near);
  }

  #membersOf(knot: KnotId): { places: Place[]; ends: { rope: RopeId; end: RopeEnd }[] } {
    const strands = [...this.#parts.simulation.tiedTo(knot)];
    return {
      places: strands.flatMap(({ id: rope, row }) =>
        row.stops.flatMap((stop) =>
          stop.kind === "knot" && stop.knot === knot ? { rope, at: stop.at } : []
        )
      ),
      ends: strands.flatMap(({ id: rope, row }) =>
        ENDS.filter((end) => knotOf(row[end]) === knot).map((end) => ({ rope, end }))
      ),
    };
  }

  /** Keeps an end's anchor naming a rope that is in its knot. */
  #point(rope: RopeId, end: RopeEnd, places: readonly Place[], knot: KnotId): void {
    const { rows } = this.#parts.state, anchor = rows.get(rope)![end];
    if (anchor.kind === "rope" && places.some((place) => place.rope === anchor.rope)) return;
    rows.update(rope, { [end]: { kind: "rope", ...places[0], knot } });
  }

  #drop(strand: Strand, isUnwanted: (stop: Stop) => boolean): void {
    if (!strand.row.stops.some(isUnwanted)) return;
    const { stops, bends } = this.layoutOf(strand);
    this.#set(strand, { stops: stops.filter(({ stop }) => !isUnwanted(stop)), bends });
  }

  #set(strand: Strand, { stops, bends }: Layout): void {
    const { state, paths } = this.#parts;
    const row: RopeRow = { ...strand.row, stops: stops.map(({ stop }) => stop) };
    // One that was spawned with two free ends stays.
    const wasHeld = strand.row.expires !== null || !isLoose(strand.row);
    state.rows.set(strand.id, wasHeld ? state.withLifetime(row) : row);
    paths.refit(strand, [0, ...stops.map(({ at }) => at), 1], bends);
  }
}
