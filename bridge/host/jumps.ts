import { vec, type Vec3 } from "../../common/mod.ts";
import { TICK_SECONDS } from "../../net/mod.ts";

/** In metres: more than any step up or push aside, and about a pawn's own width. */
const LEAST_JUMP = 0.7;

/**
 * On the host: tells when a pawn has been put somewhere, as out of a body around it, and did not
 * travel there. Other peers must not blend across that.
 */
export class JumpDetector {
  #position: Vec3 | undefined;
  /** In metres: how far it went last time, and how far its own velocity has taken it since. */
  #stride = 0;
  #travel = 0;

  /** The pawn has run one step, which ended at this velocity. */
  noteStep(velocity: Vec3): void {
    this.#travel += vec.length(velocity) * TICK_SECONDS;
  }

  /** Takes the next place that is shown, and says whether it is a jump. */
  moveTo(position: Vec3): boolean {
    // The last stride speaks for what the velocity leaves out, such as a lift's speed.
    const expected = Math.max(this.#travel, this.#stride);
    this.#stride = vec.distance(position, this.#position ?? position);
    this.#position = position;
    this.#travel = 0;
    return this.#stride > expected + LEAST_JUMP;
  }
}
