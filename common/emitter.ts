import { describe, RopekitError } from "./errors.ts";
import type { Log } from "./log.ts";

/** Stops a listener from being called. Calling it twice is harmless. */
export type Unsubscribe = () => void;

/** Something with named events. `Events` maps each name to what its listeners are given. */
export interface Listenable<Events> {
  /** Calls `listener` for each such event, until the returned function is called. */
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): Unsubscribe;
}

/** Calls listeners in the order added. One that throws is reported, and the rest still run. */
export class Emitter<Events> implements Listenable<Events> {
  readonly #log: Log;
  // Lists are replaced, never changed, so a listener may subscribe or unsubscribe mid-event.
  readonly #listeners = new Map<keyof Events, readonly ((event: never) => void)[]>();

  /** `names` lists every event, so that a misspelt one throws instead of staying silent. */
  constructor(log: Log, names: readonly (keyof Events)[]) {
    this.#log = log;
    for (const name of names) this.#listeners.set(name, []);
  }

  /** Bound, so that a feature can hand it out as its own `on`. */
  readonly on: Listenable<Events>["on"] = (name, listener) => {
    const listeners = this.#listeners.get(name);
    if (!listeners) {
      const known = [...this.#listeners.keys()].join(", ");
      const message = `There is no event ${describe(name)}. The events are: ${known}.`;
      throw new RopekitError("invalid-value", message);
    }
    if (typeof listener !== "function") {
      const message = `The listener for ${describe(name)} must be a function.`;
      throw new RopekitError("invalid-value", message);
    }

    const entry: typeof listener = (event) => listener(event);
    this.#listeners.set(name, [...listeners, entry]);
    return () => {
      this.#listeners.set(name, this.#listeners.get(name)!.filter((other) => other !== entry));
    };
  };

  /** Calls the event's listeners now. From inside a tick, wrap it in `net.defer`. */
  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of this.#listeners.get(name)!) {
      try {
        listener(event as never);
      } catch (error) {
        this.#log.report(`A listener for "${String(name)}"`, error);
      }
    }
  }
}
