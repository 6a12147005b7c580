import { type PawnId, pose, vec, type Vec3 } from "../../common/mod.ts";
import type { Turn } from "../../net/mod.ts";
import type { PawnStats } from "../api.ts";
import type { PawnMotion } from "../seam.ts";
import type { Parts, PawnState } from "../state.ts";
import { lock } from "../step/locks.ts";
import { placeOn } from "../step/solid.ts";
import { type Holder, Step } from "../step/step.ts";

/** The host's answer counts as a correction when it moves the pawn by more than this, in metres. */
const CORRECTION = 0.01;

/** An error beyond this, in metres, is shown at once: a glide that long would look worse. */
const MAX_HIDDEN_ERROR = 5;

/** Frames of history kept while the host says nothing. */
const MAX_HISTORY = 256;

/** After its smoothing time, e⁻³ of an error is left: a twentieth. */
const DECAYS_PER_SMOOTHING = 3;

type CorrectionCounts = Omit<PawnStats, "bridge">;

const UNCORRECTED: CorrectionCounts = {
  corrections: 0,
  correctionsSinceMount: 0,
  lastCorrection: 0,
};

interface Predicted extends Holder {
  readonly pawn: PawnId;
  /** The motion before the latest frame, to blend from. */
  previous: PawnMotion;
  /** The parts after each frame that the host has not yet reported on. */
  readonly history: Map<number, Parts>;
  /** Of the last report that was compared. */
  tick: number;
  generation: number;
}

/** On a client: runs its own pawn ahead of the host, and replays when the host's report differs. */
export class Prediction {
  readonly #stats = new Map<PawnId, CorrectionCounts>();
  readonly #state: PawnState;
  readonly #onCorrected: (pawn: PawnId, distance: number) => void;
  #own: Predicted | undefined;
  /** What is added to the drawn position to hide corrections, as it was at `#errorAt`. */
  #error = vec.of();
  #errorAt = 0;

  constructor(state: PawnState, onCorrected: (pawn: PawnId, distance: number) => void) {
    this.#state = state;
    this.#onCorrected = onCorrected;
    const { net } = state;

    net.hook("frame", (turn) => this.#advance(turn));
    state.rows.mirror((pawn, row) => row ?? this.#stats.delete(pawn));
    net.hook("received", () => this.#reconcile());
    // Control comes and goes with the tables, on the delayed clock.
    net.step("prepare", { client: () => this.#reconcile() });
    net.hook("resync", () => {
      const drawn = this.#own && this.position();
      this.#own = undefined;
      this.#reconcile();
      if (drawn && this.#own) this.#hide(drawn);
    });
  }

  get pawn(): PawnId | null {
    const own = this.#own;
    return own && this.#state.pawnOf(this.#state.net.player) === own.pawn ? own.pawn : null;
  }

  /** Changes when its pawn is teleported. */
  get generation(): number | undefined {
    return this.#own?.generation;
  }

  statsOf(pawn: PawnId | null): CorrectionCounts {
    return (pawn === null ? undefined : this.#stats.get(pawn)) ?? UNCORRECTED;
  }

  noteMount(): void {
    const { pawn } = this;
    if (pawn !== null) this.#stats.set(pawn, { ...this.statsOf(pawn), correctionsSinceMount: 0 });
  }

  holderOf(pawn: PawnId): Holder | undefined {
    return pawn === this.pawn ? this.#own : undefined;
  }

  stepFor(turn?: Turn): Step | undefined {
    return this.pawn === null ? undefined : new Step(this.#state, this.pawn, this.#own!, turn);
  }

  /** Where to draw it now. Call it only while there is a `pawn`. */
  position(): Vec3 {
    const { net, settings: { smoothing } } = this.#state;
    const left = smoothing > 0
      ? Math.exp(-DECAYS_PER_SMOOTHING * (net.time - this.#errorAt) / smoothing)
      : 0;
    return vec.addScaled(this.#blended(), this.#error, left);
  }

  #advance(turn: Turn): void {
    const step = turn.role === "host" ? undefined : this.stepFor(turn), own = this.#own;
    if (!step || !own) return;

    own.previous = step.motion;
    step.advance();
    own.history.set(turn.frame, own.parts);
    own.history.delete(turn.frame - MAX_HISTORY);
  }

  #reconcile(): void {
    const state = this.#state, { net } = state;
    const pawn = net.isHost ? null : state.pawnOf(net.player);
    const report = pawn === null ? undefined : state.reports.sample(pawn);
    if (pawn === null || !report) return void (this.#own = undefined);

    const { tick, generation, value: { frame, parts } } = report;
    const own = this.#own?.pawn === pawn && this.#own.generation === generation
      ? this.#own
      : undefined;

    if (own) {
      if (own.tick === tick) return;
      own.tick = tick;
      for (const earlier of own.history.keys()) if (earlier < frame) own.history.delete(earlier);

      const predicted = own.history.get(frame);
      if (predicted && state.partsField.equal(predicted, parts)) return;
    }

    const before = own &&
      { drawn: this.position(), position: this.#inWorld(state.motionOf(own.parts)) };
    this.#own = {
      pawn,
      parts,
      previous: state.motionOf(parts),
      history: new Map([[frame, parts]]),
      tick,
      generation,
    };
    net.replay(frame);

    // A new pawn, or a teleport, is simply there.
    if (!before) return void (this.#error = vec.of());
    this.#hide(before.drawn);

    const distance = vec.distance(before.position, this.#inWorld(state.motionOf(this.#own.parts)));
    if (distance <= CORRECTION) return;

    const { corrections, correctionsSinceMount } = this.statsOf(pawn);
    this.#stats.set(pawn, {
      corrections: corrections + 1,
      correctionsSinceMount: correctionsSinceMount + 1,
      lastCorrection: distance,
    });
    net.defer(() => this.#onCorrected(pawn, distance));
  }

  /** Keeps the pawn drawn where it was, and lets the difference fade. */
  #hide(drawn: Vec3): void {
    const error = vec.subtract(drawn, this.#blended());
    this.#error = vec.length(error) > MAX_HIDDEN_ERROR ? vec.of() : error;
    this.#errorAt = this.#state.net.time;
  }

  #blended(): Vec3 {
    const state = this.#state, { previous, parts } = this.#own!;
    return vec.lerp(
      this.#inWorld(previous),
      this.#inWorld(state.motionOf(parts)),
      state.net.frameBlend,
    );
  }

  /** A pawn on a moving body, or on another pawn, is drawn on that as it is drawn. */
  #inWorld({ position, footing, carrier }: PawnMotion): Vec3 {
    const state = this.#state, mount = footing ?? carrier, info = state.rows.get(this.#own!.pawn);
    const ground = footing && state.islands?.drawn(footing.body);
    const place = ground
      ? pose.toWorld(ground, footing.local)
      : mount && placeOn(state, mount, state.net.drawTick);
    return place && info ? lock(info, place, position) : position;
  }
}
