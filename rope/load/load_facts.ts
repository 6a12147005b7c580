// On the host: what the constraints need to know of the bodies and the knots that ropes pull.

import type { Pawns } from "../../bridge/mod.ts";
import type { BodyId } from "../../common/mod.ts";
import type { Net } from "../../net/mod.ts";
import type { BodyFacts, RoomSolver } from "../../physics/mod.ts";
import type { PathNode } from "../path/path.ts";
import type { Knots } from "./knots.ts";

export class LoadFacts {
  readonly #riders = new Map<BodyId, number>();
  #ridersTick = -1;

  constructor(
    private readonly net: Net,
    private readonly knots: Knots,
    private readonly solver: RoomSolver,
    private readonly pawns: Pawns,
  ) {}

  of(body: BodyId): BodyFacts | undefined {
    const facts = this.solver.factsOf(body), knot = facts ? undefined : this.knots.all.get(body);
    return facts ?? (knot && { mass: knot.mass, mode: "dynamic" });
  }

  /** The kg of pawns that stand on a body. */
  ridersOn(body: BodyId): number {
    const { tick } = this.net, riders = this.#riders;
    if (this.#ridersTick !== tick) {
      this.#ridersTick = tick;
      riders.clear();
      for (const pawn of this.pawns.ids()) {
        const ground = this.pawns.seam.read(pawn)?.motion.footing?.body;
        if (ground === undefined) continue;
        riders.set(ground, (riders.get(ground) ?? 0) + this.pawns.get(pawn)!.mass);
      }
    }
    return riders.get(body) ?? 0;
  }

  /** The body or the knot that a pull at a node moves, if it moves any. */
  loadAt({ kind, body, isBorne }: PathNode): BodyId | undefined {
    const isLoad = body !== null && (kind !== "bend" || isBorne);
    return isLoad && this.of(body)?.mode === "dynamic" ? body : undefined;
  }
}
