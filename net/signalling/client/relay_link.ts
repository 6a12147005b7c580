import type { Channel, Link, PeerId } from "../../transport/transport.ts";
import { checkMessageSize } from "../protocol/message_size.ts";
import { BACKED_UP_BYTES, writeRelayFrame } from "../protocol/relay_frame.ts";
import type { ServerLine } from "./server_line.ts";

/** Messages that may wait for the room, on each channel. It bounds a link's memory at 17 MiB. */
const MAX_WAITING: Readonly<Record<Channel, number>> = { unreliable: 256, reliable: 1024 };

/** A link whose bytes travel through the signalling server. It lasts as long as both sockets do. */
export class RelayLink implements Link {
  readonly route = "relay";
  closed = false;
  /** How many messages have come on the reliable channel. */
  reliableArrived = 0;

  readonly #line: ServerLine;
  readonly #peer: PeerId;
  readonly #number: number;
  readonly #waiting: Record<Channel, Uint8Array[]> = { unreliable: [], reliable: [] };

  constructor(line: ServerLine, peer: PeerId, number: number) {
    this.#line = line;
    this.#peer = peer;
    this.#number = number;
  }

  send(channel: Channel, payload: Uint8Array): void {
    if (this.closed) return;
    checkMessageSize(channel, payload);
    if (channel === "unreliable" && this.#line.buffered > BACKED_UP_BYTES) return;
    this.#line.relay(writeRelayFrame({ channel, link: this.#number, peer: this.#peer, payload }));
  }

  receive(channel: Channel): Uint8Array | undefined {
    return this.#waiting[channel].shift();
  }

  /** Both channels, and all of a host's relay links, wait in the one socket. */
  buffered(): number {
    return this.closed ? 0 : this.#line.buffered;
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.#line.hangUp(this.#peer, this.#number);
  }

  /** Takes in a message from the other side. */
  deliver(channel: Channel, payload: Uint8Array): void {
    if (this.closed) return;

    const waiting = this.#waiting[channel];
    if (waiting.length >= MAX_WAITING[channel]) {
      // The reliable channel may end, but may not have a gap.
      if (channel === "reliable") return this.close();
      waiting.shift();
    }
    waiting.push(payload.slice());
    if (channel === "reliable") this.reliableArrived++;
  }
}
