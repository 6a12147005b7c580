import { type Link, MAX_MESSAGE_BYTES } from "../transport/transport.ts";
import { Malformed } from "./malformed.ts";

/** A chunk's first byte: it continues a message, is a whole one, or starts one and gives its size. */
const NEXT = 0, WHOLE = 1, FIRST = 2;

const SIZE_BYTES = 4;

/** Only a message's last chunk may be smaller, in bytes. That bounds the number of chunks. */
export const SMALLEST_CHUNK = 256;

/** A chunk is a sign of life only once it is whole, so a paced one is no larger than a packet. */
const LARGEST_PACED_CHUNK = MAX_MESSAGE_BYTES.unreliable;

/** How much of a message has arrived, in bytes. */
export interface Progress {
  readonly received: number;
  readonly size: number;
}

/**
 * Messages of any size over a link's reliable channel. A message is cut into chunks only as it is
 * sent, so that a chunk is never more than the link can take just then.
 */
export class BulkChannel {
  readonly #link: Link;
  readonly #limit: number;
  readonly #outgoing: Uint8Array[] = [];
  /** How much of the first outgoing message has been sent. */
  #offset = 0;
  #incoming: { parts: Uint8Array[]; received: number; size: number } | undefined;

  bytesSent = 0;
  bytesReceived = 0;
  /** Bytes that wait to be handed to the link. */
  waiting = 0;

  /** `limit` is the largest message that will be accepted, in bytes. */
  constructor(link: Link, limit: number) {
    this.#link = link;
    this.#limit = limit;
  }

  /** Of the message that is arriving, if one is. */
  get progress(): Progress | undefined {
    return this.#incoming;
  }

  queue(message: Uint8Array): void {
    this.#outgoing.push(message);
    this.waiting += message.length;
  }

  /** Gives up all that waits, even a message that is partly sent. */
  abandon(): void {
    this.#outgoing.length = this.#offset = this.waiting = 0;
  }

  /** Hands the link at most `room` bytes, or else all that waits, and says how many. */
  flush(room = Infinity): number {
    const largest = room < Infinity ? LARGEST_PACED_CHUNK : MAX_MESSAGE_BYTES.reliable;
    let sent = 0;
    for (let chunk; (chunk = this.#cut(Math.min(largest, Math.floor(room - sent))));) {
      sent += chunk.length;
      this.#link.send("reliable", chunk);
    }
    this.bytesSent += sent;
    return sent;
  }

  /** The next whole message. After `Malformed`, reading starts afresh at the next chunk. */
  receive(): Uint8Array | undefined {
    for (let chunk; (chunk = this.#link.receive("reliable"));) {
      this.bytesReceived += chunk.length;
      const message = this.#take(chunk);
      if (message) return message;
    }
  }

  #cut(most: number): Uint8Array | undefined {
    const message = this.#outgoing.at(0);
    if (!message) return undefined;

    const start = this.#offset;
    const isLast = 1 + message.length - start <= most;
    if (!isLast && most < SMALLEST_CHUNK) return undefined;

    const kind = start > 0 ? NEXT : isLast ? WHOLE : FIRST;
    const header = kind === FIRST ? 1 + SIZE_BYTES : 1;
    const part = message.subarray(start, start + most - header);
    const chunk = new Uint8Array(header + part.length);
    chunk[0] = kind;
    if (kind === FIRST) new DataView(chunk.buffer).setUint32(1, message.length, true);
    chunk.set(part, header);

    this.waiting -= part.length;
    this.#offset = isLast ? 0 : start + part.length;
    if (isLast) this.#outgoing.shift();
    return chunk;
  }

  #take(chunk: Uint8Array): Uint8Array | undefined {
    const [kind] = chunk;
    let message = kind === NEXT ? this.#incoming : undefined, part = chunk.subarray(1);
    this.#incoming = undefined;

    if (kind === WHOLE) return part;
    if (kind === FIRST && chunk.length >= SMALLEST_CHUNK) {
      const size = new DataView(chunk.buffer, chunk.byteOffset).getUint32(1, true);
      if (size > this.#limit) throw new Malformed("it is too large");
      message = { parts: [], received: 0, size };
      part = part.subarray(SIZE_BYTES);
    }
    if (!message) throw new Malformed("a chunk is badly framed");

    message.parts.push(part);
    message.received += part.length;
    if (message.received === message.size) return join(message.parts, message.size);
    if (message.received > message.size || chunk.length < SMALLEST_CHUNK) {
      throw new Malformed("a chunk is badly framed");
    }
    this.#incoming = message;
  }
}

function join(parts: readonly Uint8Array[], size: number): Uint8Array {
  const message = new Uint8Array(size);
  let offset = 0;
  for (const part of parts) {
    message.set(part, offset);
    offset += part.length;
  }
  return message;
}
