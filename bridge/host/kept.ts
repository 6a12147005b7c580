import type { Blows } from "../contact/collisions.ts";
import type { PawnControls } from "../seam.ts";
import type { Parts } from "../state.ts";
import type { Holder, Step } from "../step/step.ts";
import type { JumpDetector } from "./jumps.ts";
import { Lead } from "./lead.ts";

/** A pawn on the host. All have every key from the start, which makes them much faster to read. */
export class Kept implements Holder, Blows {
  lead: Lead = new Lead();
  jumps: JumpDetector | undefined;
  /** What host code last asked of it. */
  driven: PawnControls | undefined;
  /** Whether host code has the jump button down, whatever `driven` has yet to deliver. */
  isJumpDown = false;
  /** Whether its ride has been steered since standbys were last told. */
  wasSteered = false;
  /** On a new host, until its player is back: the input frame that its ride has got to. */
  riddenTo: number | undefined;
  /** What has pushed it aside in this tick's steps. */
  pressedBy: Step["pressedBy"];
  /** The last tick on which it was being crushed. */
  crushedAt = -Infinity;
  /** The last round of publishing that took it in. */
  round = 0;

  struck: Blows["struck"];
  rammed: Blows["rammed"];
  strain = 0;

  constructor(public parts: Parts) {}
}
