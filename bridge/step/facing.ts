import type { Id } from "../../common/mod.ts";
import { field, type Input, type Net, type Turn } from "../../net/mod.ts";
import { LOOK_BITS } from "./controls.ts";
import type { Part, PawnControls, PawnSeam, PawnStep } from "../seam.ts";

/** The host's word that a pawn is to face some way. */
export interface Order {
  readonly id: Id;
  readonly yaw: number;
}

/**
 * Lets the host turn a player's view, which is otherwise the player's alone. Frames that were made
 * before the player heard keep the ordered yaw, on both sides, so nobody sees the pawn turn back.
 */
export class Facing {
  readonly #net: Net;
  readonly #order: Part<Order | null>;
  readonly #obeyed: Input<{ readonly order: Id }>;
  #lastObeyed: Id | undefined;

  constructor(net: Net, declare: PawnSeam["part"]) {
    this.#net = net;
    this.#obeyed = net.input("facing", { order: field.id() }, { keep: ["order"] });
    this.#order = declare(
      "facing",
      field.nullable(field.object({ id: field.id(), yaw: field.angle(LOOK_BITS) })),
      {
        step: (step, order) => {
          if (order?.id === step.input(this.#obeyed).order) step.set(this.#order, null);
        },
      },
    );
  }

  /** On the host. */
  order(step: PawnStep, yaw: number): void {
    step.move({ yaw, pitch: 0 });
    step.set(this.#order, { id: this.#net.newId(), yaw });
  }

  /** A frame's controls, as they count for this pawn. */
  apply(
    pawn: Pick<PawnStep, "get">,
    turn: Pick<Turn, "read">,
    controls: PawnControls,
  ): PawnControls {
    const order = pawn.get(this.#order);
    const isUnheard = order && order.id !== turn.read(this.#obeyed).order;
    return isUnheard ? { ...controls, yaw: order.yaw, pitch: 0 } : controls;
  }

  /** On the owner's machine: the yaw of an order that is new to it, which it must now take up. */
  take(pawn: Pick<PawnStep, "get">): number | undefined {
    const order = pawn.get(this.#order);
    if (!order || order.id === this.#lastObeyed) return undefined;

    this.#lastObeyed = order.id;
    this.#obeyed.set({ order: order.id });
    return order.yaw;
  }
}
