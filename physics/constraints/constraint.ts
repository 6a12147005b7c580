import type { Node } from "./node.ts";
import type { Row } from "./row.ts";

/** What a constraint may know of its island in a substep. */
export interface Substep {
  readonly seconds: number;
  /** In kg: all of the island's bodies. */
  readonly mass: number;
  /** In N: the tension at which a winch stalls. */
  readonly strength: number;
  /** The least drag of what hangs, per second. */
  readonly drag: number;
}

/** Some rows in an island's equations. A new set of nodes or of rows needs new islands. */
export interface Constraint {
  readonly nodes: readonly Node[];
  readonly rows: readonly Row[];
  /** Whether it makes its bodies parts of one thing, which hangs from a rope as a whole. */
  readonly isJoint: boolean;
  /** Whether something has happened to it that must wake its bodies. */
  readonly isDisturbed: boolean;
  /** In N, in the last substep. */
  readonly force: number;
  /** In metres: how far it is violated, beyond what its own give accounts for. */
  readonly sag: number;
  /** Whether a motor is shortening it. */
  readonly isReeling: boolean;
  /** Whether its nodes were put further apart than they could have got. */
  readonly isOutrun: boolean;

  startTick(seconds: number): void;
  mayActWithin(seconds: number): boolean;
  /** Substeps are about to be this many times as short. */
  shortenSubsteps(times: number): void;

  /** Once the bodies are read: writes its Jacobians, and tells the bodies of its last force. */
  measure(substep: Substep): void;
  /** Once they have predicted: writes the rest of its rows. */
  formRows(substep: Substep): void;
  /** After a solve: moves any bounds that depend on the answer, and says whether they moved. */
  reviseBounds(): boolean;
  /** Takes the answer as its force, and says whether that is a jolt that bodies must brace for. */
  takeForce(seconds: number): boolean;
  apply(seconds: number): void;
  /** It has nothing to act on for now. */
  release(): void;
}
