import { invalid, rule } from "../common/mod.ts";
import type { Room } from "../net/mod.ts";
import { useReading } from "./hooks.ts";
import { startOpening } from "./opening.ts";
import { createElement, type ReactNode, useEffect, useState } from "./react.ts";
import { RoomStore, StoreContext, useStore } from "./store.ts";

/** What a `RoomProvider` takes. */
export interface RoomProviderProps<Options> {
  /** Given to the game's `open`, once. To open another room, give the provider another `key`. */
  options: Options;
  /** Shown while the room is opening. Default: nothing. */
  fallback?: ReactNode;
  /** What to show if `open` rejects. Without it, the error goes to the nearest error boundary. */
  failed?(error: Error): ReactNode;
  /** Shown once the room is open, and still after it has closed. */
  children?: ReactNode;
}

/** A game's provider, and the hooks whose types come from its features. */
export interface RoomContext<Game extends Room, Options> {
  /** Opens a room as it mounts, updates it each frame, and closes it as it unmounts. */
  RoomProvider(props: RoomProviderProps<Options>): ReactNode;
  /** The room. It is the same object throughout, so this causes no render. */
  useRoom(): Game;
  /** Everyone in the room, in the order that they joined. */
  usePlayers(): Readonly<ReturnType<Game["players"]["list"]>>;
  /**
   * Whatever `read` takes from the room. It runs after each update, and the component renders when
   * the result differs. Arrays and plain objects are compared by what they hold.
   */
  useRoomValue<Value>(read: (room: Game) => Value): Value;
}

/**
 * Makes a game's provider and hooks. Call it outside any component. `open` calls `hostRoom` or
 * `joinRoom`, and must pass `signal` on, so that a provider that unmounts can abort its join.
 */
export function createRoomContext<Game extends Room, Options = undefined>(
  open: (options: Options, signal: AbortSignal) => Promise<Game>,
): RoomContext<Game, Options> {
  if (typeof open !== "function") throw invalid("createRoomContext's argument", "a function", open);
  const checkRoom = rule.instance<Game>("a room", ["update", "on", "close"]);

  function RoomProvider(props: RoomProviderProps<Options>): ReactNode {
    const [{ store, error }, setOutcome] = useState<{ store?: RoomStore; error?: Error }>({});

    useEffect(() => {
      const stop = startOpening(
        async (signal) => checkRoom(await open(props.options, signal), "What open resolves to"),
        {
          opened: (room) => setOutcome({ store: new RoomStore(room) }),
          failed: (cause) =>
            setOutcome({ error: cause instanceof Error ? cause : new Error(String(cause)) }),
        },
      );
      return () => {
        stop();
        // State outlives effects in a hot reload, and in a hidden <Activity>.
        setOutcome({});
      };
    }, []);

    // Children's effects run first, so their listeners are in place for the first update.
    useEffect(() => store?.run(), [store]);

    if (store) return createElement(StoreContext, { value: store }, props.children);
    if (!error) return props.fallback;
    if (!props.failed) throw error;
    return props.failed(error);
  }

  // All games share one React context, and a game's hooks are used below its own provider.
  const roomOf = (store: RoomStore) => store.room as Game;

  return {
    RoomProvider,
    useRoom: () => roomOf(useStore("useRoom()")),
    usePlayers() {
      const store = useStore("usePlayers()");
      return useReading(
        store,
        () => store.room.players.list() as ReturnType<Game["players"]["list"]>,
      );
    },
    useRoomValue(read) {
      const store = useStore("useRoomValue()");
      return useReading(store, () => read(roomOf(store)));
    },
  };
}
