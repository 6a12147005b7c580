import { wrapAngle } from "../../../common/mod.ts";
import { Row } from "../../constraints/row.ts";
import type { Coordinate } from "./coordinates.ts";

/** What a joint's parts know of a substep. */
export interface PartStep {
  /** h. */
  seconds: number;
  /** The softness of a row that is as stiff as a joint gets. */
  softness: number;
  /** The friction of its bearing, in N for a shift and in N·m for a turn. */
  friction: number;
}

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

  /** The Ċ that the last substep really had, once the engine had added its contacts. */
  protected get lastRate(): number | undefined {
    if (this.#lastSeconds === 0) return undefined;
    const { value, isTurn } = this.coordinate, change = value - this.#lastValue;
    return (isTurn ? wrapAngle(change) : change) / this.#lastSeconds;
  }
}
