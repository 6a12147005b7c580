import { clamp, type PawnId, type RopeId, type Vec3 } from "../../common/mod.ts";
import { field, type Table } from "../../net/mod.ts";
import { LONGEST_ROPE, SHORTEST_ROPE } from "../settings.ts";
import type { SwingContext } from "./context.ts";
import type { Hook } from "./hook.ts";

/** Metres by which a line may differ from its rope before the rope's length is sent again. */
const LENGTH_STEP = 0.1;

/**
 * The ropes that show grapples. Only the host writes them. A ride never depends on its rope, whose
 * id the owner cannot foresee, so the two are joined here and not in the ride's row.
 */
export class GrappleLines {
  readonly #context: SwingContext;
  readonly #lines: Table<RopeId, { pawn: PawnId | null }>;

  constructor(context: SwingContext) {
    const { net, ropes } = this.#context = context;
    const lines = this.#lines = net.table("lines", {
      row: { pawn: field.nullable(field.id<PawnId>()) },
    });

    // A line may be let go of inside one of its rope's own hooks, which is no time to remove it.
    net.step("prepare", {
      host() {
        for (const [rope, { pawn }] of [...lines]) {
          if (pawn !== null) continue;
          lines.remove(rope);
          if (ropes.get(rope)) ropes.remove(rope);
          // What a cut left on the hook falls, and goes the way of any loose rope.
          const stub = ropes.seam.trace(rope, 0);
          if (stub) ropes.untie(stub.rope, "from");
        }
      },
    });
  }

  ropeOf(pawn: PawnId): RopeId | null {
    for (const [rope, row] of this.#lines) if (row.pawn === pawn) return rope;
    return null;
  }

  add(pawn: PawnId, { preset, body, point }: Hook, hand: Vec3, length: number): void {
    const rope = this.#context.ropes.spawn({
      preset,
      from: body === null ? point : { body, point },
      to: { free: hand },
      length: clamp(length, SHORTEST_ROPE, LONGEST_ROPE),
    });
    this.#lines.set(rope, { pawn });
  }

  /** Keeps a pawn's rope about as long as its line. It errs short, since a taut rope looks right. */
  fit(pawn: PawnId, length: number): void {
    const { ropes } = this.#context, rope = this.ropeOf(pawn);
    const slack = rope === null ? 0 : ropes.get(rope)!.length - length;
    if (rope === null || (slack <= 0.001 && slack > -2 * LENGTH_STEP)) return;
    ropes.setLength(rope, clamp(length - LENGTH_STEP, SHORTEST_ROPE, LONGEST_ROPE));
  }

  release(pawn: PawnId): void {
    const rope = this.ropeOf(pawn);
    if (rope !== null) this.#lines.update(rope, { pawn: null });
  }
}
