// What simple-peer 9.11.1 uses of four packages, when a link sends and receives on the data channels
// itself and never through the stream.

type Listener = (detail?: unknown) => void;

/** A stream that is over before it starts. Only its events are used. */
class Duplex {
  readonly _readableState = { ended: true };
  readonly _writableState = { finished: true };

  // Lists are replaced, never changed, so a listener may subscribe or unsubscribe mid-event.
  readonly #listeners = new Map<string, readonly { listener: Listener; isOnce: boolean }[]>();

  on(event: string, listener: Listener, isOnce = false): void {
    this.#listeners.set(event, [...this.#entries(event), { listener, isOnce }]);
  }

  once(event: string, listener: Listener): void {
    this.on(event, listener, true);
  }

  removeListener(event: string, listener: Listener): void {
    this.#listeners.set(event, this.#entries(event).filter((entry) => entry.listener !== listener));
  }

  emit(event: string, detail?: unknown): void {
    for (const { listener, isOnce } of this.#entries(event)) {
      if (isOnce) this.removeListener(event, listener);
      listener(detail);
    }
  }

  #entries(event: string) {
    return this.#listeners.get(event) ?? [];
  }
}

/** By package name. */
export const STAND_INS: Readonly<Record<string, unknown>> = {
  "readable-stream": { Duplex },
  // Only for messages, whose handler a link replaces before the first can arrive.
  "buffer": {},
  "debug": () => () => {},
  // Only for a tag on debug lines, since a link names its channel.
  "randombytes": () => "",
};
