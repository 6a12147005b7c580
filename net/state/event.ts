import {
  Emitter,
  invalid,
  type PlayerId,
  RopekitError,
  type Unsubscribe,
} from "../../common/mod.ts";
import type { Field } from "../schema/field.ts";
import type { NetEvent } from "../seam.ts";
import { MAX_EVENTS_PER_TICK, type Replica } from "./replica.ts";

type Audience = "everyone" | "host" | PlayerId;

/** One emitting of an event. */
export interface Occurrence {
  readonly kind: "event";
  readonly channel: EventChannel;
  readonly value: unknown;
  readonly audience: Audience;
}

/** One declared event on this peer. */
export class EventChannel implements NetEvent<unknown> {
  readonly #replica: Replica;
  readonly #emitter: Emitter<Record<string, unknown>>;

  /** `name` is `feature.event`. */
  constructor(replica: Replica, readonly name: string, readonly field: Field<unknown>) {
    this.#replica = replica;
    this.#emitter = new Emitter(replica.log, [name]);
  }

  emit(value: unknown, audience: Audience = "everyone"): void {
    this.#replica.requireHost(`${this.name}.emit()`);
    if (audience !== "everyone" && audience !== "host" && !Number.isInteger(audience)) {
      throw invalid(`${this.name}.emit(audience)`, `"everyone", "host" or a player's id`, audience);
    }
    const accepted = this.field.accept(value, this.name);
    if (this.#replica.openEvents >= MAX_EVENTS_PER_TICK) {
      throw new RopekitError(
        "limit",
        `${this.name}: one tick holds at most ${MAX_EVENTS_PER_TICK} events.`,
      );
    }
    this.#replica.openEvents++;
    this.#replica.journal.add({ kind: "event", channel: this, value: accepted, audience });
  }

  on(listener: (value: unknown) => void): Unsubscribe {
    return this.#emitter.on(this.name, listener);
  }

  announce({ value, audience }: Occurrence): void {
    const isHeardHere = typeof audience === "string" || audience === this.#replica.player;
    if (isHeardHere) this.#emitter.emit(this.name, value);
  }
}
