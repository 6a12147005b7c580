import { wrapAngle } from "../../../common/mod.ts";
import { Row } from "../../constraints/row.ts";
import type { Coordinate } from "./coordinates.ts";

/** In metres: the arm at which an error of place and one of angle are compared. */
export const SHORT_ARM = 0.25;

/** What a joint's parts know of a substep. */
export interface PartStep {
  /** h. */
  seconds: number;
  /** The softness of a row that is as stiff as a joint gets. */
  softness: number;
  /** How far the joint is pulled out of true, in radians or as a share of `SHORT_ARM`. */
  strain: number;
  /** The friction of its bearing, in N for a shift and in N·m for a turn. */
  friction: number;
}

/** As a share of a row's mobility: the most that a strain softens it. */
const MOST_SOFTENING = 0.1;

/** One row of a joint, on one of its coordinates. Its impulse λ acts to make that greater. */
export abstract class Part {
  readonly row = new Row();
  /** The Ċ that it would have in this substep with no impulses. */
  rate = 0;
  /** The coordinate as the last substep began, and that substep's length, or 0 before the first. */
  #lastValue = 0;
  #lastSeconds = 0;

  constructor(readonly coordinate: Coordinate) {}

  /** Once the row has its Jacobian, and its bodies have predicted. */
  weigh(): void {
    this.row.weigh();
    this.rate = this.row.approach() + this.coordinate.bending;
  }

  /** Writes the rest of the row. */
  abstract form(step: PartStep): void;

  /** Once the substep's answer is final. */
  commit(seconds: number): void {
    this.#lastValue = this.coordinate.value;
    this.#lastSeconds = seconds;
  }

  /**
   * For a row that is meant to be rigid. Rows that hold the same thing twice are no longer quite
   * alike once a joint is strained, and it would take a wild motion to meet them all. So, as in damped
   * least squares, the softness rises with the square of the strain.
   */
  protected softnessFor({ softness, strain }: PartStep, ownStrain = 0): number {
    const softening = Math.min(strain * strain + ownStrain * ownStrain, MOST_SOFTENING);
    return softness + softening * this.row.coupling(this.row);
  }

  /** The Ċ that the last substep really had, once the engine had added its contacts. */
  protected get lastRate(): number | undefined {
    if (this.#lastSeconds === 0) return undefined;
    const { value, isTurn } = this.coordinate, change = value - this.#lastValue;
    return (isTurn ? wrapAngle(change) : change) / this.#lastSeconds;
  }
}
