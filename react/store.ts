import { RopekitError, type Unsubscribe } from "../common/mod.ts";
import type { Room, RoomEvents } from "../net/mod.ts";
import { createContext, useContext } from "./react.ts";

/** Milliseconds between readings in a hidden tab, where the room runs without frames. */
const HIDDEN_INTERVAL = 250;

/** The last event of a room. */
export type Closure = RoomEvents<unknown>["closed"];

/**
 * An open room as React's external store. Hooks read the room itself and keep no copy built from
 * events, so it does not matter when they mount. The store only says when to read again.
 */
export class RoomStore {
  /** Rises whenever the room may have changed. */
  version = 0;
  closure: Closure | null = null;

  readonly #listeners = new Set<() => void>();
  /** How many renderers update the room from a loop of their own. */
  #drivers = 0;

  constructor(readonly room: Room) {
    room.on("closed", (closure) => {
      this.closure = closure;
      this.#notify();
    });
  }

  readonly subscribe = (listener: () => void): Unsubscribe => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  update(now: number): void {
    this.room.update(now);
    this.#notify();
  }

  /** Updates the room on each frame for which no renderer does, until it is stopped. */
  run(): () => void {
    const frame = (now: number) => {
      request = requestAnimationFrame(frame);
      if (this.#drivers === 0) this.update(now);
    };
    let request = requestAnimationFrame(frame);
    const timer = setInterval(() => this.#notify(), HIDDEN_INTERVAL);

    return () => {
      cancelAnimationFrame(request);
      clearInterval(timer);
    };
  }

  /** The caller will call `update`, until it calls the returned function. */
  drive(): () => void {
    this.#drivers++;
    return () => void this.#drivers--;
  }

  #notify(): void {
    this.version++;
    for (const listener of this.#listeners) listener();
  }
}

export const StoreContext = /* @__PURE__ */ createContext<RoomStore | null>(null);

/** The nearest provider's store. `user` names the hook or component, for the error. */
export function useStore(user: string): RoomStore {
  const store = useContext(StoreContext);
  if (store) return store;
  throw new RopekitError("wrong-state", `${user} must be used inside a <RoomProvider>.`);
}

/** A feature's namespace, for a component that cannot work without it. */
export function namespaceOf<Api>({ room }: RoomStore, feature: string, user: string): Api {
  if (feature in room) return Reflect.get(room, feature);
  throw new RopekitError("wrong-state", `${user} needs ${feature}() among the room's features.`);
}
