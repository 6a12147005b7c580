import { type Link, MAX_MESSAGE_BYTES } from "../transport/transport.ts";
import { Malformed } from "./malformed.ts";

/** Chunks wait here, not in the link, while it holds more than this many bytes. */
const BUFFER_ROOM = 64 * 1024;

const MORE = 0, LAST = 1;

/** Messages of any size over a link's reliable channel. Each chunk's first byte marks the last. */
export class BulkChannel {
  readonly #link: Link;
  readonly #limit: number;
  readonly #outgoing: Uint8Array[] = [];
  #incoming: Uint8Array[] = [];
  #incomingBytes = 0;

  bytesSent = 0;
  bytesReceived = 0;
  /** Bytes that wait for room in the link. */
  backlog = 0;

  /** `limit` is the largest message that will be accepted, in bytes. */
  constructor(link: Link, limit: number) {
    this.#link = link;
    this.#limit = limit;
  }

  send(message: Uint8Array): void {
    const room = MAX_MESSAGE_BYTES.reliable - 1;
    for (let start = 0; start < message.length; start += room) {
      const part = message.subarray(start, start + room);
      const chunk = new Uint8Array(part.length + 1);
      chunk[0] = start + room >= message.length ? LAST : MORE;
      chunk.set(part, 1);
      this.#outgoing.push(chunk);
      this.backlog += chunk.length;
    }
    this.flush();
  }

  /** Hands the link the chunks that it has room for. */
  flush(room = BUFFER_ROOM): void {
    while (this.#outgoing.length > 0 && this.#link.buffered("reliable") < room) {
      const chunk = this.#outgoing.shift()!;
      this.backlog -= chunk.length;
      this.bytesSent += chunk.length;
      this.#link.send("reliable", chunk);
    }
  }

  /** The next whole message. After `Malformed`, reading starts afresh at the next chunk. */
  receive(): Uint8Array | undefined {
    for (let chunk; (chunk = this.#link.receive("reliable"));) {
      this.bytesReceived += chunk.length;
      this.#incoming.push(chunk.subarray(1));
      this.#incomingBytes += chunk.length - 1;

      // Only a last chunk may be short, so the number of chunks is bounded too.
      const fits = chunk[0] === LAST ||
        (chunk[0] === MORE && chunk.length === MAX_MESSAGE_BYTES.reliable);
      if (!fits || this.#incomingBytes > this.#limit) {
        this.#incoming = [];
        this.#incomingBytes = 0;
        throw new Malformed(fits ? "it is too large" : "a chunk is badly framed");
      }
      if (chunk[0] === LAST) return this.#join();
    }
  }

  #join(): Uint8Array {
    const message = new Uint8Array(this.#incomingBytes);
    let offset = 0;
    for (const part of this.#incoming) {
      message.set(part, offset);
      offset += part.length;
    }
    this.#incoming = [];
    this.#incomingBytes = 0;
    return message;
  }
}
