import { clamp } from "../../common/mod.ts";

/** Seconds in which all but 1/e of a step, or of a crouch, is made up. */
const EASING = 0.06;

/** What the eye follows, at one moment. */
export interface EyeTarget {
  /** In the room's seconds. */
  readonly time: number;
  /** The height of the feet in the world, and of the eye above them, in metres. */
  readonly feet: number;
  readonly height: number;
  readonly isGrounded: boolean;
  /** Changes when the pawn is teleported. */
  readonly generation: number | undefined;
}

/** Eases one pawn's eye over steps and into a crouch. A jump, a fall and a ride are followed exactly. */
export class Eye {
  #last: EyeTarget | undefined;
  #stepLag = 0;
  #crouchLag = 0;

  /** The eye's height above the feet. It lags the ground by at most `maxLag` metres. */
  follow(now: EyeTarget, maxLag: number): number {
    const last = this.#last;
    this.#last = now;

    const left = last && last.generation === now.generation
      ? Math.exp((last.time - now.time) / EASING)
      : 0;
    const climbed = last?.isGrounded && now.isGrounded ? now.feet - last.feet : 0;
    const grown = last ? now.height - last.height : 0;

    this.#stepLag = clamp((this.#stepLag + climbed) * left, -maxLag, maxLag);
    this.#crouchLag = (this.#crouchLag + grown) * left;
    return now.height - this.#stepLag - this.#crouchLag;
  }
}
