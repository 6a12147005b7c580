// On the host: holds a load still while its rope's other end is passed to a hand or a knot. That end
// is a moving anchor for the while, which is fast and as strong as a winch, and would fling the load.

import { pose, type RopeId, vec } from "../../../common/mod.ts";
import { placeOf } from "../../state.ts";
import type { HaulContext } from "../context.ts";
import type { Ends } from "../hands/ends.ts";
import { opposite } from "./span.ts";

const keyOf = (rope: RopeId) => `steady ${rope}`;

export class Steadying {
  readonly #context: HaulContext;
  readonly #ends: Ends;
  readonly #held = new Set<RopeId>();

  constructor(context: HaulContext, ends: Ends) {
    const { ropes: { seam } } = this.#context = context;
    this.#ends = ends;
    seam.bear((rope) => this.#held.has(rope) ? seam.links.tension(keyOf(rope)) : undefined);
  }

  tick(): void {
    const { bodies, ropes } = this.#context, before = [...this.#held];
    this.#held.clear();

    for (const { rope, end } of this.#ends.passing()) {
      const info = ropes.get(rope), path = ropes.seam.tautPath(rope), load = info?.[opposite(end)];
      if (!info || !path || load?.kind !== "body") continue;

      const pivot = path.vias?.[placeOf(opposite(end))] ?? path[end];
      const knot = pose.toWorld(bodies.seam.present(load.body)!, load.point);
      ropes.seam.links.set(keyOf(rope), {
        from: { point: pivot },
        to: { body: load.body, point: load.point },
        length: Math.max(0.2, vec.distance(knot, pivot) + Math.max(0, info.length - path.length)),
      });
      this.#held.add(rope);
    }
    for (const rope of before) if (!this.#held.has(rope)) ropes.seam.links.remove(keyOf(rope));
  }
}
