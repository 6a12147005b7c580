// On a client: keeps its island's simulation and drawing in step with its pawn's prediction.

import type { Pawns } from "../api.ts";
import type { Part } from "../seam.ts";
import type { PawnState } from "../state.ts";
import type { Step } from "../step/step.ts";
import type { IslandEvents, IslandStats } from "./api.ts";
import { IslandDrawing } from "./drawing.ts";
import { IslandSimulation } from "./simulation.ts";
import type { Island } from "./state.ts";

/** The host's answer counts as a correction when it moves a body by more than this, in metres. */
const CORRECTION = 0.01;

export class IslandClient {
  readonly simulation: IslandSimulation;
  readonly drawing: IslandDrawing;

  /** The island before and after the last frame that was run, or run again. */
  #stride: readonly [Island, Island];
  /** The island that is drawn. */
  #shown: Island;
  #corrections = 0;
  #lastCorrection = 0;

  constructor(
    private readonly state: PawnState,
    private readonly pawns: Pawns,
    private readonly part: Part<Island>,
    private readonly onCorrected: (event: IslandEvents["corrected"]) => void,
  ) {
    const { net, bodies } = state;
    this.#shown = part.field.initial;
    this.#stride = [this.#shown, this.#shown];
    this.simulation = new IslandSimulation(state, part);
    this.drawing = new IslandDrawing(state, (body) => bodies.seam.poseAt(body, net.drawTick));

    // Each of these runs after the pawn's prediction has taken in the same news.
    net.hook("received", () => this.#follow());
    net.hook("resync", () => this.#follow());
    net.step("prepare", { client: () => this.#follow() });
  }

  stats(): IslandStats {
    const { bodies, steps } = this.simulation;
    return {
      bodies: bodies.length,
      corrections: this.#corrections,
      lastCorrection: this.#lastCorrection,
      steps,
    };
  }

  /** Runs one of the pawn's frames, and then the island's. */
  run(step: Step, advance: () => void): void {
    const { simulation, part } = this, before = step.get(part);
    simulation.load(before);
    advance();
    simulation.step(step);

    this.#stride = [before, step.get(part)];
    if (step.role !== "predict") return;
    this.#shown = step.get(part);
    this.drawing.advance(...this.#stride, simulation.bodies);
  }

  /** Takes in any change that the host's report, or the tables, have made to the island. */
  #follow(): void {
    const { state: { net }, pawns, part, simulation } = this;
    const reading = net.isHost || pawns.own === null ? undefined : pawns.seam.read(pawns.own);
    const now = reading?.get(part) ?? part.field.initial, bodies = simulation.bodies;
    simulation.load(now);
    if (
      now === this.#shown && simulation.bodies.every((body) => this.drawing.has(body)) &&
      bodies.length === simulation.bodies.length
    ) return;

    this.#shown = now;
    const before = this.#stride[1] === now ? this.#stride[0] : now;
    this.drawing.revise(before, now, simulation.bodies, (body, distance) => {
      if (distance > CORRECTION) {
        this.#corrections++;
        this.#lastCorrection = distance;
      }
      net.defer(() => this.onCorrected({ body, distance }));
    });
  }
}
