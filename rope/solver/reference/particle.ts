// What the reference knows of a particle, and of the segment that follows it, during a substep.

import { Matrix, Vector } from "./algebra.ts";

export class Particle {
  /** Its row in memory. */
  row = 0;
  readonly position = new Vector();
  readonly velocity = new Vector();
  mass = 0;
  inverseMass = 0;
  /** How far it is about to move. Each stage of a substep improves this. */
  readonly move = new Vector();

  /** Its mass, with the stiffness of its contacts added, and the inverse of that. */
  readonly inertia = new Matrix();
  readonly mobility = new Matrix();
  /** The impulse with which contacts draw it to their planes. */
  readonly load = new Vector();
  /** How far the last substep's tensions would move it, and the sum of their springs. */
  readonly tug = new Vector();
  tautness = 0;

  /** The segment's unstretched length; 0 after the last particle. */
  rest = 0;
  /** The segment after the predicted moves. */
  readonly edge = new Vector();
  /** The length that it should have, and how much each unit of impulse adds to that. */
  target = 0;
  give = 0;
  /** Its impulse over its length. */
  spring = 0;
  /** How its spring and its contacts tie this particle's move to the next one's. */
  readonly link = new Matrix();

  /**
   * The contacts that are pressed on between this particle and the next, merged into one prop:
   * normal · (move at `share` along the segment) = goal.
   */
  readonly prop = { pressure: 0, normal: new Vector(), share: 0, goal: 0, stiffness: 0, depth: 0 };

  /** In a glide: its impulse in the last stage, and the move and impulse of the coast before it. */
  impulse = 0;
  readonly coasted = new Vector();
  coastedImpulse = 0;

  // What a forward sweep leaves for the backward one.
  partial = 0;
  carry = 0;
  farCarry = 0;
  propPartial = 0;
  propCarry = 0;
  propFarCarry = 0;
  readonly shift = new Vector();
  readonly pivot = new Matrix();
}

/** A rope's particles, and two more that weigh nothing on it. */
export type Chain = readonly Particle[];

/** Fills in each segment's `edge`. */
export function predictEdges(chain: Chain, segments: number): void {
  for (let index = 0; index < segments; index++) {
    const here = chain[index], next = chain[index + 1];
    here.edge.copy(next.position).add(here.position, -1).add(next.move).add(here.move, -1);
  }
}
