// On the host: a pawn's hands on a rope that moves a load. They are the motor of that rope's
// constraint: they draw it in until they stall, and it slips through them at what the pawn can hold.

import { clamp, vec, type Vec3 } from "../../../common/mod.ts";
import type { Haul } from "../../seam.ts";
import type { HaulContext } from "../context.ts";
import type { PawnEnd } from "./span.ts";

/** In m: the most stretch that is put right by drawing the pawn in, and not by pulling the load. */
const MOST_GIVE = 2;

export type Effort = Pick<Haul, "hold" | "pull" | "speed" | "isAloft">;

/** Where a pawn held its rope, and the stretch that its own moving had made. */
interface Grasp {
  readonly hand: Vec3;
  readonly give: number;
}

export class Grasps {
  readonly #context: HaulContext;
  #last = new Map<string, Grasp>();
  #next = new Map<string, Grasp>();

  constructor(context: HaulContext) {
    this.#context = context;
    context.net.hook("resync", () => this.#last.clear());
  }

  /** The metres by which the load, rather than the pawn, has stretched a span. */
  slip(near: PawnEnd): number {
    return Math.max(0, -near.span.slack - this.#giveAt(near));
  }

  /** Call it on each tick that the pawn has hold. */
  set(near: PawnEnd, effort: Effort): void {
    const grasp = { hand: near.point, give: this.#giveAt(near) };
    this.#next.set(keyOf(near), grasp);
    this.#context.ropes.seam.haul(near.span.rope, near.end, { ...grasp, ...effort });
  }

  /** Forgets those that were not set. */
  endTick(): void {
    [this.#last, this.#next] = [this.#next, this.#last];
    this.#next.clear();
  }

  /** A step back gives rope. Else it would lift with the pawn's footing what its arms could not. */
  #giveAt(near: PawnEnd): number {
    const { reach, pivot, span: { slack } } = near, last = this.#last.get(keyOf(near));
    const give = last ? last.give + reach - vec.distance(last.hand, pivot) : -slack;
    return clamp(Math.min(give, -slack), 0, MOST_GIVE);
  }
}

function keyOf({ span, end }: PawnEnd): string {
  return `${span.rope} ${end}`;
}
