import type { Channel, Link } from "../../transport/transport.ts";
import type { RelayLink } from "./relay_link.ts";

const COUNT_BYTES = 4;

/**
 * A link that starts on the relay, and may move to a direct one with no gap in either channel.
 *
 * Each side's first message on the direct link is the number of reliable ones that it sent by the
 * relay. The other side reads that many from the relay before it reads on. The caller moves first,
 * and the host only when it hears so: until then either may still give the direct link up.
 */
export class MovableLink implements Link {
  readonly #relay: RelayLink;
  #direct: Link | undefined;
  /** Where this side sends. */
  #carrier: Link;
  #sentByRelay = 0;
  /** The other side's count, once it has moved. */
  #dueByRelay: number | undefined;

  constructor(relay: RelayLink) {
    this.#carrier = this.#relay = relay;
  }

  get route(): Link["route"] {
    return this.#carrier.route;
  }

  get hasMoved(): boolean {
    return this.#carrier !== this.#relay;
  }

  get closed(): boolean {
    this.poll();
    return this.#isOwed ? this.#relay.closed : this.#carrier.closed;
  }

  /** On the caller: moves to `direct` now. */
  moveTo(direct: Link): void {
    const count = new Uint8Array(COUNT_BYTES);
    new DataView(count.buffer).setUint32(0, this.#sentByRelay);
    this.#carrier = this.#direct = direct;
    direct.send("reliable", count);
  }

  /** On the host: moves to `direct` once the caller has. */
  expect(direct: Link): void {
    if (this.hasMoved || this.#relay.closed) return direct.close();
    this.#direct?.close();
    this.#direct = direct;
  }

  /** Follows the other side's move, and closes whichever link is of no more use. */
  poll(): void {
    const direct = this.#direct;
    if (!direct) return;

    const count = this.#dueByRelay === undefined && direct.receive("reliable");
    if (count) {
      if (count.length !== COUNT_BYTES) return this.close();
      this.#dueByRelay = new DataView(count.buffer, count.byteOffset).getUint32(0);
      if (!this.hasMoved) this.moveTo(direct);
    }

    // The hang-up goes the way of this side's last relayed messages, and so arrives after them.
    if (this.#isRelayDone) this.#relay.close();
    else if (this.#relay.closed && (this.#isOwed || !this.hasMoved)) direct.close();
  }

  send(channel: Channel, bytes: Uint8Array): void {
    if (channel === "reliable" && !this.hasMoved) this.#sentByRelay++;
    this.#carrier.send(channel, bytes);
  }

  receive(channel: Channel): Uint8Array | undefined {
    this.poll();
    const mayReadOn = channel === "unreliable" || this.#isRelayDone;
    return this.#relay.receive(channel) ?? (mayReadOn ? this.#direct?.receive(channel) : undefined);
  }

  buffered(channel: Channel): number {
    return this.#carrier.buffered(channel);
  }

  close(): void {
    this.#relay.close();
    this.#direct?.close();
  }

  /** Whether the other side has moved, and some of what it sent before has not arrived. */
  get #isOwed(): boolean {
    return this.#relay.reliableArrived < (this.#dueByRelay ?? 0);
  }

  get #isRelayDone(): boolean {
    return this.#dueByRelay !== undefined && !this.#isOwed;
  }
}
