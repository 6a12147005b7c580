import { lerp } from "../../common/mod.ts";
import { Traffic } from "../state/traffic.ts";
import type { Link } from "../transport/transport.ts";
import { BulkChannel } from "../wire/bulk.ts";
import { encodeCbor } from "../wire/cbor.ts";
import { Malformed } from "../wire/malformed.ts";
import type { ClientMessage, HostMessage } from "./messages.ts";
import type { LinkStats } from "./room.ts";

/** The most messages taken from one channel at a time, so that a flood cannot stall a tick. */
const MOST_AT_ONCE = 256;

/** One end of a link, with what both ends count and measure. */
export class Connection {
  readonly bulk: BulkChannel;
  /** The state that went from host to client. */
  readonly traffic = new Traffic();

  /** In seconds, smoothed. It is 0 until it has been measured. */
  roundTrip = 0;
  /** Messages that were dropped as malformed. */
  malformed = 0;

  #jitter = 0;
  #loss = 0;
  #packetBytesSent = 0;
  #packetBytesReceived = 0;

  /** `limit` is the largest reliable message that will be accepted, in bytes. */
  constructor(readonly link: Link, limit: number) {
    this.bulk = new BulkChannel(link, limit);
  }

  /** Sends a message now, with all that waits before it. */
  sendMessage(message: ClientMessage | HostMessage): void {
    this.queueMessage(message);
    this.bulk.flush();
  }

  /** Has a message wait until `bulk` is flushed. */
  queueMessage(message: ClientMessage | HostMessage): void {
    this.bulk.queue(encodeCbor(message));
  }

  sendPacket(packet: Uint8Array): void {
    this.#packetBytesSent += packet.length;
    this.link.send("unreliable", packet);
  }

  /** Sends a last message, with all that waits before it, and closes the link. */
  closeWith(message: ClientMessage | HostMessage): void {
    this.sendMessage(message);
    this.link.close();
  }

  /** Hands each waiting reliable message to `take`, until it returns false. */
  receiveMessages(take: (message: Uint8Array) => boolean): void {
    this.#drain(() => {
      const message = this.bulk.receive();
      return message !== undefined && take(message);
    });
  }

  receivePackets(take: (packet: Uint8Array) => void): void {
    this.#drain(() => {
      const packet = this.link.receive("unreliable");
      if (!packet) return false;
      this.#packetBytesReceived += packet.length;
      take(packet);
      return true;
    });
  }

  noteRoundTrip(seconds: number): void {
    if (this.roundTrip === 0) this.roundTrip = seconds;
    this.#jitter = lerp(this.#jitter, Math.abs(seconds - this.roundTrip), 0.05);
    this.roundTrip = lerp(this.roundTrip, seconds, 0.1);
  }

  /** Notes one packet from the host that arrived, and how many before it did not. */
  noteArrival(missed: number): void {
    const rate = 0.01;
    this.#loss = (1 - (1 - this.#loss) * (1 - rate) ** Math.max(0, missed)) * (1 - rate);
  }

  stats(): LinkStats {
    return {
      route: this.link.route,
      roundTrip: this.roundTrip,
      jitter: this.#jitter,
      loss: this.#loss,
      bytesSent: this.#packetBytesSent + this.bulk.bytesSent,
      bytesReceived: this.#packetBytesReceived + this.bulk.bytesReceived,
      bytesByFeature: this.traffic.byFeature(),
      malformed: this.malformed,
    };
  }

  /** Calls `takeOne` until it finds nothing. A malformed message is counted, and the next is read. */
  #drain(takeOne: () => boolean): void {
    for (let left = MOST_AT_ONCE; left > 0; left--) {
      try {
        if (!takeOne()) return;
      } catch (error) {
        if (!(error instanceof Malformed)) throw error;
        this.malformed++;
      }
    }
  }
}
