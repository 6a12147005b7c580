import type { Id, PawnId } from "../../common/mod.ts";
import { field, type Input, type Net, type Turn } from "../../net/mod.ts";
import type { Look } from "../pawn.ts";
import { partOf, type Parts } from "./parts.ts";
import { controlFields } from "./controls.ts";
import type { Part, PawnControls, PawnSeam, PawnStep } from "../seam.ts";

/** The host's word that a pawn is to face some way. */
export interface Order extends Readonly<Look> {
  readonly id: Id;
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
    const { yaw, pitch } = controlFields();
    this.#net = net;
    this.#obeyed = net.input("facing", { order: field.id() }, { keep: ["order"] });
    this.#order = declare(
      "facing",
      field.nullable(field.object({ id: field.id(), yaw, pitch })),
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
    step.set(this.#order, { id: this.#net.newId(), yaw, pitch: 0 });
  }

  /** A pawn's parts for a save, so that whoever takes it starts with the view that it has. */
  toSave(pawn: PawnId, parts: Parts, { yaw, pitch }: Look): Parts {
    const { name } = this.#order;
    // No other order has a pawn's id.
    return { ...parts, [name]: parts[name] ?? { id: pawn, yaw, pitch } };
  }

  /** A frame's controls, as they count for this pawn. */
  apply(
    pawn: Pick<PawnStep, "get">,
    turn: Pick<Turn, "read">,
    controls: PawnControls,
  ): PawnControls {
    const order = pawn.get(this.#order);
    const isUnheard = order && order.id !== turn.read(this.#obeyed).order;
    return isUnheard ? { ...controls, yaw: order.yaw, pitch: order.pitch } : controls;
  }

  /** On the owner's machine: the view of an order that is new to it, which it must now take up. */
  take(parts: Parts): Look | undefined {
    const order = partOf(parts, this.#order);
    if (!order || order.id === this.#lastObeyed) return undefined;

    this.#lastObeyed = order.id;
    this.#obeyed.set({ order: order.id });
    return { yaw: order.yaw, pitch: order.pitch };
  }
}
