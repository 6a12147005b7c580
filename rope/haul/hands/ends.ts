// What pawns have done to ropes' ends. Rope that is pulled in comes off the rope's length, and is
// counted as a *coil* at that end, so that it can be paid out again.

import { type BodyId, clamp, type PawnId, pose, type RopeId, vec } from "../../../common/mod.ts";
import type { Vec3 } from "../../../common/mod.ts";
import { field, type Table, TICK_SECONDS } from "../../../net/mod.ts";
import type { RopeEnd } from "../../places.ts";
import { LONGEST_ROPE } from "../../settings.ts";
import { ENDS } from "../../state.ts";
import type { HaulContext } from "../context.ts";
import { opposite } from "../host/span.ts";

/** Where a rope in hand is held. The `hand` socket is at arm's length, which may be in a wall. */
export const HOLDING_SOCKET = "waist";

/** In m/s: how fast a coil that nobody holds runs out. */
export const RUN_OUT_SPEED = 6;

/** In m: no rope is pulled in to less. */
const SHORTEST_LEFT = 0.5;
/** In m a tick. An end that jumped would have its rope laid afresh, and so off its beam. */
const PASSING_STRIDE = 0.25;
/** In m: a rope with less slack keeps its tension while its end is passed. */
const SNUG = 0.3;

/** What an end is being passed to. */
export type Destination =
  | { readonly kind: "pawn"; readonly pawn: PawnId }
  | { readonly kind: "world"; readonly point: Vec3 }
  | { readonly kind: "body"; readonly body: BodyId; readonly point: Vec3 };

interface EndRow {
  /** In m. */
  readonly coil: number;
  readonly tiedByPawn: boolean;
  readonly bound: Destination | null;
}

const UNTOUCHED: EndRow = { coil: 0, tiedByPawn: false, bound: null };

export class Ends {
  /** On the host: whether a change to an anchor is this class's own doing. */
  isRigging = false;

  readonly #context: HaulContext;
  readonly #rows: Table<RopeId, Record<RopeEnd, EndRow>>;

  constructor(context: HaulContext) {
    const { net, ropes } = this.#context = context, point = field.vector({ step: 0.001 });
    const end = field.object({
      coil: field.number({ step: 0.001, min: 0, max: LONGEST_ROPE }),
      tiedByPawn: field.boolean(),
      bound: field.nullable(field.union({
        pawn: { pawn: field.id<PawnId>() },
        world: { point },
        body: { body: field.id<BodyId>(), point },
      })),
    });
    this.#rows = net.table("hauled ends", { row: { from: end, to: end }, limit: 40_000 });

    ropes.seam.hook("before-remove", (rope) => void this.#rows.remove(rope));
    ropes.seam.hook("before-untie", (rope, end) => {
      if (!this.isRigging) this.#change(rope, end, { tiedByPawn: false, bound: null });
    });
    ropes.seam.hook("after-cut", (parent, pieces) => {
      ENDS.forEach((end, side) => this.#change(pieces[side], end, this.at(parent, end)));
      this.#rows.remove(parent);
    });
  }

  at(rope: RopeId, end: RopeEnd): EndRow {
    return this.#rows.get(rope)?.[end] ?? UNTOUCHED;
  }

  /** The metres of rope that are lacking for an end to be brought to a point, on this peer's copy. */
  shortfall(rope: RopeId, end: RopeEnd, point: Vec3): number {
    const info = this.#context.ropes.get(rope)!;
    if (info[opposite(end)].kind === "free") return 0;

    const { farther, slack } = this.#costOf(rope, end, point);
    return farther - slack - this.at(rope, end).coil;
  }

  /** On the host: shortens a rope at an end, or lengthens it from its coil. Returns by how much. */
  takeIn(rope: RopeId, end: RopeEnd, metres: number): number {
    const { ropes } = this.#context, { coil } = this.at(rope, end);
    if (metres <= 0 && coil === 0) return 0;

    const { length } = ropes.get(rope)!;
    const most = clamp(length - SHORTEST_LEFT, 0, LONGEST_ROPE - coil);
    const least = -Math.min(coil, LONGEST_ROPE - length);
    const taken = Math.round(clamp(metres, least, most) * 1000) / 1000;
    if (taken === 0) return 0;

    ropes.setLength(rope, Math.min(length - taken, LONGEST_ROPE));
    this.#change(rope, end, { coil: Math.max(0, coil + taken) });
    return taken;
  }

  /** On the host: starts an end on its way to a hand or a knot. */
  pass(rope: RopeId, end: RopeEnd, bound: Destination): void {
    const { ropes } = this.#context, path = ropes.seam.tautPath(rope)!;
    // A hand lets a rope stretch, and a knot does not.
    this.takeIn(rope, end, Math.min(0, ropes.get(rope)!.length - path.length));
    this.#rig(() => ropes.tie(rope, end, { moving: path[end] }));
    if (ropes.get(rope)) this.#change(rope, end, { bound, tiedByPawn: bound.kind !== "pawn" });
  }

  /** On the host. */
  free(rope: RopeId, end: RopeEnd): void {
    this.#change(rope, end, { tiedByPawn: false, bound: null });
    this.#rig(() => this.#context.ropes.untie(rope, end));
  }

  /** On the host: moves the ends that are being passed, and lets loose coils run out. */
  tick(): void {
    for (const [rope, row] of [...this.#rows]) {
      for (const end of ENDS) {
        const { bound } = row[end], anchor = this.#context.ropes.get(rope)?.[end];
        if (anchor && bound) this.#advance(rope, end, bound);
        else if (anchor?.kind === "free") this.takeIn(rope, end, -RUN_OUT_SPEED * TICK_SECONDS);
        if (this.at(rope, end).bound) this.#steady(rope, end);
      }
    }
  }

  #advance(rope: RopeId, end: RopeEnd, bound: Destination): void {
    const { net, ropes } = this.#context, target = this.#locate(bound);
    if (!target) return this.free(rope, end);

    const here = ropes.seam.anchorAt(rope, end, net.tick)!, way = vec.subtract(target, here);
    const next = vec.add(here, vec.limit(way, PASSING_STRIDE));
    const { farther, slack } = this.#costOf(rope, end, next);
    // The coil makes up the difference, so that a hanging load stays where it is.
    const isTiedOn = ropes.get(rope)![opposite(end)].kind !== "free";
    if (isTiedOn && (farther > 0 || slack < SNUG)) this.takeIn(rope, end, -farther);
    if (vec.length(way) > PASSING_STRIDE) return ropes.moveAnchor(rope, end, next);

    const anchor = bound.kind === "pawn"
      ? { pawn: bound.pawn, socket: HOLDING_SOCKET }
      : bound.kind === "body"
      ? { body: bound.body, point: bound.point }
      : bound.point;
    this.#change(rope, end, { bound: null });
    this.#rig(() => ropes.tie(rope, end, anchor));
  }

  /** Holds a load still. An end that is being passed is fast, and would fling it. */
  #steady(rope: RopeId, end: RopeEnd): void {
    const { seam } = this.#context.ropes, section = seam.sectionAt(rope, end);
    if (!section?.load) return;
    const give = Math.max(0, section.length - section.rope);
    seam.haul(rope, end, { hand: section[end], give, hold: Infinity, pull: 0, speed: 0 });
  }

  /** How much more rope an end would need at a point, and how much the rope has to spare. */
  #costOf(rope: RopeId, end: RopeEnd, point: Vec3): { farther: number; slack: number } {
    const { ropes } = this.#context, path = ropes.seam.tautPath(rope);
    if (!path) return { farther: 0, slack: 0 };

    const pivot = path.vias?.[ENDS.indexOf(end)] ?? path[opposite(end)];
    return {
      farther: vec.distance(point, pivot) - vec.distance(path[end], pivot),
      slack: ropes.get(rope)!.length - path.length,
    };
  }

  #locate(bound: Destination): Vec3 | undefined {
    const { bodies, pawns } = this.#context;
    if (bound.kind === "world") return bound.point;
    if (bound.kind === "pawn") return pawns.seam.read(bound.pawn)?.socket(HOLDING_SOCKET);

    const frame = bodies.seam.present(bound.body);
    return frame && pose.toWorld(frame, bound.point);
  }

  #rig(change: () => void): void {
    const was = this.isRigging;
    this.isRigging = true;
    try {
      change();
    } finally {
      this.isRigging = was;
    }
  }

  #change(rope: RopeId, end: RopeEnd, change: Partial<EndRow>): void {
    const row = { from: this.at(rope, "from"), to: this.at(rope, "to") };
    row[end] = { ...row[end], ...change };

    const matters = ({ coil, tiedByPawn, bound }: EndRow) => coil > 0 || tiedByPawn || bound;
    if (this.#context.ropes.get(rope) && (matters(row.from) || matters(row.to))) {
      this.#rows.set(rope, row);
    } else this.#rows.remove(rope);
  }
}
