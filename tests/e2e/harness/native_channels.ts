// Holds back the end of a test file until its native data channels have closed.
//
// When a file ends, `deno test` frees node-datachannel's objects and then turns the event loop once
// more. A channel's "closed" callback that comes in that turn runs on freed memory.

import { until } from "./until.ts";

/** Channels whose "closed" callback has yet to run. */
const closing = new Set();

Deno.test.afterAll(async () => {
  try {
    await until("the native data channels to close", () => closing.size === 0, 10);
  } catch (error) {
    // One that closed before it was handed over never gets its callback, and can do no harm.
    if ([...closing].some((channel) => channel.isOpen())) throw error;
  }
});

/** Has the channels that a newly loaded node-datachannel makes waited for. */
export function watchChannels(addon): void {
  addon.PeerConnection = class extends addon.PeerConnection {
    createDataChannel(...args) {
      return watch(super.createDataChannel(...args));
    }

    onDataChannel(listener) {
      super.onDataChannel((channel) => listener(watch(channel)));
    }
  };
}

function watch(channel) {
  const onClosed = channel.onClosed.bind(channel);
  closing.add(channel);

  // The addon's methods are read-only, and cannot be assigned to.
  return Object.defineProperty(channel, "onClosed", {
    value: (listener) =>
      onClosed(() => {
        closing.delete(channel);
        listener();
      }),
  });
}
