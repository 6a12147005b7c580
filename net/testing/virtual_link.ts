import { checkMessageSize } from "../signalling/protocol/message_size.ts";
import type { Channel, Link } from "../transport/transport.ts";
import type { Carrier, Ether, Machine } from "./machine.ts";
import { type Path, Wire } from "./wire.ts";

/** Milliseconds without a path after which a link closes by itself, as WebRTC's does. */
const DEAD_AFTER = 15_000;

/** One end of a direct link on the test network. */
export class VirtualLink implements Link, Carrier {
  readonly route = "direct";
  closed = false;

  readonly #path: Path;
  readonly #wire: Wire<Uint8Array | "close">;
  readonly #arrived: Record<Channel, Uint8Array[]> = { unreliable: [], reliable: [] };
  #other: VirtualLink = this;
  #passableAt: number;

  /** The two ends of a new link. */
  static between(ether: Ether, a: Machine, b: Machine): [VirtualLink, VirtualLink] {
    const [near, far] = [new VirtualLink(a.pathTo(b)), new VirtualLink(b.pathTo(a))];
    near.#other = far;
    far.#other = near;
    ether.carriers.add(near).add(far);
    return [near, far];
  }

  private constructor(path: Path) {
    this.#path = path;
    this.#wire = new Wire(path);
    this.#passableAt = path.now();
  }

  /** Whether packets can get through at present. */
  get passable(): boolean {
    return this.#path.state() === "clear" && this.#path.conditions().loss < 1;
  }

  /** Milliseconds there and back. */
  get roundTrip(): number {
    return 1000 * this.#path.conditions().roundTrip;
  }

  send(channel: Channel, bytes: Uint8Array): void {
    if (this.closed) return;
    checkMessageSize(channel, bytes);
    this.#wire.send(channel, bytes, bytes.length);
  }

  receive(channel: Channel): Uint8Array | undefined {
    return this.#arrived[channel].shift();
  }

  buffered(channel: Channel): number {
    return this.#wire.buffered(channel);
  }

  close(): void {
    if (!this.closed) this.#wire.send("reliable", "close", 0);
    this.closed = true;
  }

  advance(): boolean {
    if (this.passable) this.#passableAt = this.#path.now();
    if (this.#path.now() - this.#passableAt > DEAD_AFTER) {
      this.closed = true;
      return false;
    }

    const other = this.#other;
    this.#wire.deliver((channel, message) => {
      if (message === "close") other.closed = true;
      // A copy, since the receiver owns it and a duplicate may follow.
      else if (!other.closed) other.#arrived[channel].push(message.slice());
    });
    return !(this.closed && this.#wire.idle);
  }
}
