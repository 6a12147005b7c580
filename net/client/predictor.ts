import type { PlayerId } from "../../common/mod.ts";
import { type Asking, type Frame, turnOf } from "../input/frame.ts";
import { checkRequest } from "../input/outbox.ts";
import type { Core } from "../room/core.ts";
import type { Turn } from "../input/turn.ts";
import { MAX_FRAMES } from "../wire/packets.ts";

/** On a client: runs this player's input ahead of the host, and keeps it to send and to replay. */
export class Predictor {
  readonly #core: Core;
  readonly #player: PlayerId;
  readonly #frames: Frame[] = [];

  constructor(core: Core, player: PlayerId) {
    this.#core = core;
    this.#player = player;
  }

  /** Makes the next input frame, and runs it. */
  predict(): void {
    const core = this.#core;
    const frame: Frame = {
      number: ++core.frame,
      viewTick: core.replica.tick,
      input: core.controls.take(),
      requests: [],
    };
    const turn = turnOf(this.#player, frame, "predict", false);

    frame.requests = core.outbox.fill(turn, (request) => this.#predictRequest(turn, request));
    core.runHooks("frame", (hook) => hook(turn));

    this.#frames.push(frame);
    if (this.#frames.length > MAX_FRAMES) this.#frames.shift();
  }

  replay(after: number): void {
    const core = this.#core;
    for (const frame of this.framesAfter(after)) {
      const turn = turnOf(this.#player, frame, "replay", true);
      for (const request of frame.requests) {
        if (!checkRequest(core.replica, request.verb, turn, request.args)) {
          this.#predictRequest(turn, request);
        }
      }
      core.runHooks("frame", (hook) => hook(turn));
    }
  }

  /** The frames after this one. A request that has timed out is no longer part of its frame. */
  framesAfter(number: number): Frame[] {
    const frames = this.#frames.filter((frame) => frame.number > number);
    for (const frame of frames) {
      if (frame.requests.length === 0) continue;
      frame.requests = frame.requests.filter(({ serial }) => this.#core.outbox.isPending(serial));
    }
    return frames;
  }

  #predictRequest(turn: Turn, { verb, args }: Asking): void {
    this.#core.log.guard(
      `The prediction of "${verb.name}"`,
      () => verb.definition.predict?.(turn, args),
    );
  }
}
