import { MAX_MESSAGE_BYTES } from "../transport/transport.ts";

/** Seconds over which the queue's speed is judged. */
const MEMORY = 0.1;

/**
 * On the host: the bytes that a link has been given and has not sent. When the narrow place is at
 * this end, they tell of it a round trip before any acknowledgement can.
 */
export class SendQueue {
  /** What the link held as this frame began. */
  #waiting = 0;
  /** What it held as the last frame ended, and when that was. */
  #held = 0;
  #heldAt = 0;
  /** The bytes that have left since it was last empty, and the seconds that they took. Both fade. */
  #left = 0;
  #seconds = 0;

  /** In bytes a second. It is infinite for a link that has run empty, whose limit has not shown. */
  get speed(): number {
    // A message counts until all of it has left, so the one that is leaving may be nearly gone.
    return Math.max(this.#left, MAX_MESSAGE_BYTES.unreliable) / this.#seconds;
  }

  /** Seconds for which a byte that is sent now would wait. */
  get delay(): number {
    return this.#waiting / this.speed;
  }

  /** A frame begins, and the link still holds `bytes`. */
  beginFrame(bytes: number, time: number): void {
    const elapsed = time - this.#heldAt, kept = Math.exp(-elapsed / MEMORY);
    this.#waiting = bytes;
    this.#left = bytes === 0 ? 0 : kept * this.#left + Math.max(0, this.#held - bytes);
    this.#seconds = bytes === 0 ? 0 : kept * this.#seconds + elapsed;
  }

  /** Every link has been sent to, and this one holds `bytes`. */
  endTick(bytes: number, time: number): void {
    this.#held = bytes;
    this.#heldAt = time;
  }
}
