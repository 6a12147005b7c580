import { type RopeId, vec } from "../../common/mod.ts";
import type { RopeSource } from "../view/source.ts";
import type { Swing } from "./api.ts";
import type { SwingContext } from "./context.ts";

/** A player has one line at most. This names it to the view, and to nothing else. */
const PENDING = 0 as RopeId;

/** This player's grapple line as a straight rope, from the shot until the host's rope arrives. */
export function pendingLines(
  { net, ropes }: SwingContext,
  ownSwing: () => Swing | undefined,
): RopeSource {
  function pending(id = PENDING): Swing | undefined {
    const swing = ownSwing();
    return id === PENDING && swing?.rope === null ? swing : undefined;
  }

  return {
    ids: () => pending() ? [PENDING] : [],
    revision: () => net.time,

    get(id) {
      const line = pending(id);
      return line && {
        preset: line.preset,
        radius: ropes.presets[line.preset].radius,
        length: vec.distance(line.anchor, line.hand),
        segments: 1,
      };
    },

    points(id, out) {
      const line = pending(id);
      if (!line) return 0;
      out.set([line.anchor, line.hand].flatMap(({ x, y, z }) => [x, y, z]));
      return 2;
    },
  };
}
