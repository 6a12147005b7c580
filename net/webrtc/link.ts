import { checkMessageSize } from "../signalling/protocol/message_size.ts";
import { type Channel, type Link, MAX_MESSAGE_BYTES } from "../transport/transport.ts";
import { type Route, RouteGauge } from "./route.ts";

/**
 * Messages that may wait on a channel to be received: 4 s of packets, and at most 16 MiB of bulk.
 * Past it the unreliable channel forgets its oldest. The reliable one may not, so the link closes.
 */
const MAX_WAITING: Readonly<Record<Channel, number>> = { unreliable: 256, reliable: 1024 };

/** Bytes that may wait on a channel to be sent, with the same outcomes past it. */
const MAX_BUFFERED: Readonly<Record<Channel, number>> = { unreliable: 1 << 16, reliable: 1 << 23 };

/**
 * The only text on a link. It is the last message on the reliable channel, so whoever reads it has
 * read all the rest, and hangs up. Hanging up first could lose what was still on its way.
 */
const GOODBYE = "goodbye";

/** How long a closed link waits for the other side to hang up, in milliseconds. */
const GOODBYE_MS = 1000;

/** A link over two data channels. It exists before they open, so that no early message is missed. */
export class DataChannelLink implements Link {
  closed = false;
  /** Why it broke, if it did. */
  failure: string | undefined;

  readonly #channels: Partial<Record<Channel, RTCDataChannel>> = {};
  readonly #waiting: Record<Channel, Uint8Array[]> = { unreliable: [], reliable: [] };
  readonly #hangUp: () => void;
  readonly #closeWithPage = () => this.close();
  #gauge: RouteGauge | undefined;
  #goodbyeTimer: ReturnType<typeof setTimeout> | undefined;

  /** `hangUp` frees the connection under the channels, and may be called more than once. */
  constructor(hangUp: () => void) {
    this.#hangUp = hangUp;

    // A closing tab tells the other side nothing by itself, and WebRTC takes 30 s to notice.
    globalThis.addEventListener?.("pagehide", this.#closeWithPage);
  }

  get route(): Route {
    return this.#gauge?.read() ?? "direct";
  }

  /** Whether both channels can carry messages. */
  get open(): boolean {
    const { reliable, unreliable } = this.#channels;
    return reliable?.readyState === "open" && unreliable?.readyState === "open";
  }

  /** Takes over a data channel's messages. */
  attach(channel: Channel, carrier: RTCDataChannel): void {
    this.#channels[channel] = carrier;
    carrier.binaryType = "arraybuffer";

    // This replaces simple-peer's handler, whose stream runs on timers that a hidden tab slows.
    carrier.onmessage = ({ data }) => this.#arrive(channel, data);

    // The unreliable channel may close while the reliable one still has messages to hand over.
    carrier.addEventListener("close", () => {
      if (channel === "reliable" || !this.#channels.reliable) this.drop();
    });
  }

  /** Finds the route, once both channels are open. */
  findRoute(connection: RTCPeerConnection, turnAddresses: ReadonlySet<string>): Promise<void> {
    this.#gauge ??= new RouteGauge(connection, turnAddresses);
    return this.#gauge.measure();
  }

  send(channel: Channel, bytes: Uint8Array): void {
    if (this.closed) return;
    checkMessageSize(channel, bytes);
    if (this.buffered(channel) > MAX_BUFFERED[channel]) {
      return this.#lose(channel, "too much was waiting to be sent.");
    }

    try {
      // The bytes are the kit's own, and never in shared memory.
      this.#channels[channel]?.send(bytes as Uint8Array<ArrayBuffer>);
    } catch {
      // The channel is closing. What the other side sent before that may still be arriving.
      if (channel === "reliable") this.close();
    }
  }

  receive(channel: Channel): Uint8Array | undefined {
    return this.#waiting[channel].shift();
  }

  buffered(channel: Channel): number {
    // A native channel throws when it is asked after it has begun to close.
    const carrier = this.#channels[channel];
    return !this.closed && carrier?.readyState === "open" ? carrier.bufferedAmount : 0;
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;

    try {
      if (!this.open) return this.drop();
      this.#channels.reliable?.send(GOODBYE);
      this.#goodbyeTimer = setTimeout(() => this.drop(), GOODBYE_MS);
    } catch {
      this.drop();
    }
  }

  /** Closes at once, with no goodbye. */
  drop(failure?: string): void {
    if (!this.closed) this.failure = failure;
    this.closed = true;
    clearTimeout(this.#goodbyeTimer);
    globalThis.removeEventListener?.("pagehide", this.#closeWithPage);

    // simple-peer closes its own channel. A native one that is left open keeps the process alive.
    this.#channels.unreliable?.close();
    delete this.#channels.unreliable;
    this.#hangUp();
  }

  #arrive(channel: Channel, data: unknown): void {
    if (!(data instanceof ArrayBuffer)) return channel === "reliable" ? this.drop() : undefined;
    if (this.closed) return;
    if (data.byteLength > MAX_MESSAGE_BYTES[channel]) {
      return this.#lose(channel, "a message was too large.");
    }

    const waiting = this.#waiting[channel];
    if (waiting.length === MAX_WAITING[channel]) {
      if (channel === "reliable") return this.drop("too much was waiting to be read.");
      waiting.shift();
    }
    waiting.push(new Uint8Array(data));
  }

  /** A message goes no further. On the reliable channel nothing may follow a gap. */
  #lose(channel: Channel, why: string): void {
    if (channel === "reliable") this.drop(why);
  }
}
