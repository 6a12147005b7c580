import { MAX_FROM_HOST } from "../room/messages.ts";
import { Malformed } from "../wire/malformed.ts";
import { MAX_COUNTER_LEAD, type Transaction } from "../wire/packets.ts";

/** On a client: puts transactions from both channels back in order, and holds each until its tick. */
export class Inbox {
  /** All transactions up to this number have arrived. */
  received = 0;
  /** The last tick whose transactions have all arrived. */
  completeTick: number;

  readonly #waiting = new Map<number, Transaction>();
  #waitingBytes = 0;
  #applied = 0;
  /** The newest packet said that up to its tick there were this many. */
  #promised = { tick: 0, last: 0 };

  constructor(tick: number) {
    this.completeTick = tick;
  }

  /** Takes transactions that end with number `last`. If they came in a packet, `tick` is its tick. */
  add(last: number, transactions: readonly Transaction[], tick?: number): void {
    if (last > this.#applied + MAX_COUNTER_LEAD || this.#waitingBytes > MAX_FROM_HOST) {
      throw new Malformed("too many transactions are waiting");
    }

    transactions.forEach((transaction, index) => {
      const number = last - transactions.length + 1 + index;
      if (number <= this.received || this.#waiting.has(number)) return;
      this.#waiting.set(number, transaction);
      this.#waitingBytes += transaction.bytes.length;
    });
    if (tick !== undefined) this.#promised = { tick, last };

    for (let next; (next = this.#waiting.get(this.received + 1)); this.received++) {
      this.completeTick = Math.max(this.completeTick, next.tick);
    }
    if (this.received >= this.#promised.last) {
      this.completeTick = Math.max(this.completeTick, this.#promised.tick);
    }
  }

  /** The next transaction, if it is for `tick` or earlier. */
  take(tick: number): Transaction | undefined {
    const next = this.#waiting.get(this.#applied + 1);
    if (!next || next.tick > tick) return undefined;

    this.#waiting.delete(++this.#applied);
    this.#waitingBytes -= next.bytes.length;
    return next;
  }
}
