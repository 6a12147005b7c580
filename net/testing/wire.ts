import type { Channel } from "../transport/transport.ts";
import type { Conditions } from "./conditions.ts";

/** A reliable message travels in packets of this many bytes, each of which may be lost. */
const PACKET_BYTES = 1200;

// In milliseconds.
const SHORTEST_RETRANSMISSION = 200;
const REORDER_DELAY = 50;
/** So that rounding does not make a packet miss the step at which it is due. */
const TOLERANCE = 1e-6;

/** A place where bytes leave one after another. Several wires may share one. */
export class Bottleneck {
  #freeAt = -Infinity;

  /** The time at which `size` more bytes will have left. */
  pass(size: number, bytesPerSecond: number, now: number): number {
    if (bytesPerSecond === Infinity) return now;
    this.#freeAt = Math.max(this.#freeAt, now) + 1000 * size / bytesPerSecond;
    return this.#freeAt;
  }
}

/** What a wire runs through. It is asked afresh for each packet, so it may change at any time. */
export interface Path {
  now(): number;
  random(): number;
  conditions(): Conditions;
  /** On a `"cut"` path packets are lost. On a `"stalled"` one they wait. */
  state(): "clear" | "stalled" | "cut";
  /** The time at which `size` more bytes will have left the sender's uplink. */
  uplink(size: number): number;
}

interface Parcel<Message> {
  message: Message;
  /** When it arrives, or, with packets missing, when they are sent again. */
  dueAt: number;
  missing: number;
}

/** One direction of a link: it delays, loses, repeats and reorders what is sent. */
export class Wire<Message> {
  readonly #path: Path;
  readonly #bottleneck = new Bottleneck();
  /** Unreliable parcels are in order of arrival, reliable ones in order of sending. */
  readonly #parcels: Record<Channel, Parcel<Message>[]> = { unreliable: [], reliable: [] };
  /** Parcels that wait to leave, lost ones included. */
  readonly #leaving: Record<Channel, { size: number; leavesAt: number }[]> = {
    unreliable: [],
    reliable: [],
  };
  #isInBurst = false;

  constructor(path: Path) {
    this.#path = path;
  }

  /** Whether nothing is on its way. */
  get idle(): boolean {
    return this.#parcels.reliable.length + this.#parcels.unreliable.length === 0;
  }

  /** Puts a message on its way. */
  send(channel: Channel, message: Message, size: number): void {
    const path = this.#path;
    const now = path.now();
    const conditions = path.conditions();
    const leavesAt = Math.max(
      this.#bottleneck.pass(size, conditions.bandwidth, now),
      path.uplink(size),
    );
    if (leavesAt > now) this.#stillLeaving(channel).push({ size, leavesAt });

    if (channel === "reliable") {
      const missing = Math.max(1, Math.ceil(size / PACKET_BYTES));
      const parcel = { message, dueAt: leavesAt, missing };
      this.#transmit(parcel, conditions);
      this.#parcels.reliable.push(parcel);
    } else if (!this.#loses(conditions)) {
      const copies = path.random() < conditions.duplicate ? 2 : 1;
      for (let copy = 0; copy < copies; copy++) {
        const isHeld = path.random() < conditions.reorder;
        const held = isHeld ? REORDER_DELAY * (1 + path.random()) : 0;
        const dueAt = leavesAt + this.#delay(conditions) + held;
        const parcels = this.#parcels.unreliable;
        const place = parcels.findLastIndex((other) => other.dueAt <= dueAt) + 1;
        parcels.splice(place, 0, { message, dueAt, missing: 0 });
      }
    }
  }

  /** Bytes sent on a channel that have not left the sender. */
  buffered(channel: Channel): number {
    return this.#stillLeaving(channel).reduce((sum, { size }) => sum + size, 0);
  }

  /** Hands over what has arrived by now, and sends again what was lost. */
  deliver(arrive: (channel: Channel, message: Message) => void): void {
    if (this.idle) return;
    const state = this.#path.state();
    if (state === "stalled") return;

    const now = this.#path.now() + TOLERANCE;
    const { unreliable, reliable } = this.#parcels;

    for (const { message } of takeWhile(unreliable, (parcel) => parcel.dueAt <= now)) {
      if (state === "clear") arrive("unreliable", message);
    }

    // Behind a cut nothing can arrive, and the whole queue waits on its first parcel.
    for (const parcel of state === "cut" ? reliable.slice(0, 1) : reliable) {
      if (parcel.dueAt > now) continue;
      if (state === "cut") parcel.missing ||= 1;
      if (parcel.missing > 0) this.#transmit(parcel, this.#path.conditions());
    }
    const isWhole = (parcel: Parcel<Message>) => parcel.missing === 0 && parcel.dueAt <= now;
    for (const { message } of takeWhile(reliable, isWhole)) arrive("reliable", message);
  }

  /** How many messages are on their way on a channel. */
  count(channel: Channel): number {
    return this.#parcels[channel].length;
  }

  /** Forgets all that is on its way, and returns the reliable messages among it. */
  drain(): Message[] {
    this.#parcels.unreliable.length = 0;
    return this.#parcels.reliable.splice(0).map(({ message }) => message);
  }

  #transmit(parcel: Parcel<Message>, conditions: Conditions): void {
    for (let packet = parcel.missing; packet > 0; packet--) {
      if (!this.#loses(conditions)) parcel.missing--;
    }
    const timeout = Math.max(SHORTEST_RETRANSMISSION, 1500 * conditions.roundTrip);
    const sentAt = Math.max(parcel.dueAt, this.#path.now());
    parcel.dueAt = sentAt + (parcel.missing > 0 ? timeout : this.#delay(conditions));
  }

  #delay({ roundTrip, jitter }: Conditions): number {
    return 1000 * Math.max(0, roundTrip / 2 + jitter * (2 * this.#path.random() - 1));
  }

  /** Gilbert's two-state model, with its rates chosen so that the mean loss stays `loss`. */
  #loses({ loss, burst }: Conditions): boolean {
    if (loss === 1 || this.#path.state() === "cut") return true;
    if (loss === 0) return false;

    // Independent losses already come in runs of 1 / (1 - loss).
    const ending = burst === 1 ? 1 - loss : Math.min(1 / burst, 1 - loss);
    const chance = this.#isInBurst ? 1 - ending : ending * loss / (1 - loss);
    this.#isInBurst = this.#path.random() < chance;
    return this.#isInBurst;
  }

  #stillLeaving(channel: Channel): { size: number; leavesAt: number }[] {
    const now = this.#path.now() + TOLERANCE;
    takeWhile(this.#leaving[channel], ({ leavesAt }) => leavesAt <= now);
    return this.#leaving[channel];
  }
}

function takeWhile<T>(queue: T[], isTaken: (entry: T) => boolean): T[] {
  let count = 0;
  while (count < queue.length && isTaken(queue[count])) count++;
  return queue.splice(0, count);
}
