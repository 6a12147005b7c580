// On the host: a pawn's pull on a body, as two links. The *brake* keeps the body within the rope's
// length, and slips at what the pawn can hold. The *motor* draws it in, and stalls at what the pawn
// can pull. Both are solved with every other rope on that body, so the pulls of several add up.

import { clamp, type RopeId, vec, type Vec3 } from "../../../common/mod.ts";
import type { HaulContext } from "../context.ts";
import { farOf, type PawnEnd, type Span } from "./span.ts";

/**
 * Both links keep this length, and count the rest of it as wrapped. A length that fell steadily would
 * be taken for a winch, which pulls with its whole strength.
 */
const LINK_LENGTH = 1000;

/** In m: how far ahead of the body the motor pulls from. */
const MOTOR_LEAD = 5;

/** In m: the most stretch that is put right by drawing the pawn in, and not by pulling the body. */
const MOST_GIVE = 2;

/** What a pawn does to the body at the far end of its rope. */
export interface Haul {
  /** In N, motor included. */
  readonly hold: number;
  /** In N. */
  readonly pull: number;
  /** In m/s. */
  readonly speed: number;
}

export class BodyLinks {
  readonly #context: HaulContext;
  /** Each rope's knot on its body and its span a tick ago, and the stretch that the body did not make. */
  readonly #known = new Map<
    RopeId,
    { point: Vec3; span: Pick<Span, "slack" | "length">; give: number }
  >();

  constructor(context: HaulContext) {
    this.#context = context;
    context.net.hook("resync", () => this.#known.clear());
  }

  /** In N, over the last tick. */
  tension(rope: RopeId): number {
    const { links } = this.#context.ropes.seam;
    return links.tension(`brake ${rope}`) + links.tension(`motor ${rope}`);
  }

  /** The metres by which the body, rather than the pawn, has stretched a span. */
  slip({ span }: PawnEnd): number {
    return Math.max(0, -span.slack - (this.#known.get(span.rope)?.give ?? 0));
  }

  /** Call it on each tick. `taken` is what the rope has been shortened by since it was measured. */
  set(near: PawnEnd, { hold, pull, speed }: Haul, taken: number): void {
    const { links } = this.#context.ropes.seam, { span } = near, { rope, slack, length } = span;
    const { anchor, point, pivot, inward, reach } = farOf(near);
    if (anchor.kind !== "body") return;

    // Only what the body or a winch does counts against the brake. Else a step back, or a bend that shifts,
    // would lift with the pawn's footing what its arms could not.
    const known = this.#known.get(rope) ?? { point, span: { slack: 0, length }, give: 0 };
    const retreat = reach - vec.distance(known.point, pivot);
    const winched = Math.max(0, known.span.length - length);
    const stretched = known.span.slack - slack - retreat - winched;
    const give = clamp(Math.min(known.give + stretched, -slack), 0, MOST_GIVE);
    this.#known.set(rope, { point, span, give });

    const body = { body: anchor.body, point: anchor.point };
    const allowed = clamp(reach + slack + give - taken, 0, LINK_LENGTH);
    links.set(`brake ${rope}`, {
      from: { point: pivot, via: pivot },
      to: { ...body, via: pivot },
      length: LINK_LENGTH,
      wrapped: LINK_LENGTH - Math.round(allowed * 10_000) / 10_000,
      maxForce: Math.max(0, Math.round(hold - pull)),
    });

    if (pull <= 0) return links.remove(`motor ${rope}`);
    links.set(`motor ${rope}`, {
      from: { point: vec.addScaled(point, inward, MOTOR_LEAD), velocity: vec.scale(inward, speed) },
      to: body,
      length: MOTOR_LEAD,
      maxForce: pull,
    });
  }

  /** Removes the links of every other rope. */
  keepOnly(ropes: ReadonlySet<RopeId>): void {
    const { links } = this.#context.ropes.seam;
    for (const rope of this.#known.keys()) {
      if (ropes.has(rope)) continue;
      this.#known.delete(rope);
      links.remove(`brake ${rope}`);
      links.remove(`motor ${rope}`);
    }
  }
}
