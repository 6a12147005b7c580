import type { Connection } from "../room/connection.ts";
import { MAX_FROM_HOST, type Welcome } from "../room/messages.ts";
import { MAX_MESSAGE_BYTES } from "../transport/transport.ts";
import { MAX_COUNTER_LEAD, type Transaction } from "../wire/packets.ts";
import type { SendSchedule } from "./send_schedule.ts";

/** What a transaction's tick and length add to it in a packet, at most. */
const OVERHEAD = 4;

/** A backlog is read only once it is whole, so it takes no more transactions past this many bytes. */
const BACKLOG_BYTES = MAX_MESSAGE_BYTES.reliable / 2;

/** Seconds by which a new thing's motion precedes its row, so that it appears where it then is. */
const SOON = 0.5;

/**
 * On the host: gets the snapshot and then each transaction to one client, in order. Transactions are
 * repeated in each packet while they fit. When they do not, they are queued as bulk data.
 */
export class TransactionSender {
  /** The number of the newest transaction. */
  last = 0;
  /** The size of them all, each counted once. */
  bytes = 0;

  readonly #connection: Connection;
  /** Those that are neither acknowledged nor queued as bulk data. They end with `last`. */
  readonly #pending: Transaction[] = [];
  #pendingBytes = 0;
  #acknowledged = 0;
  /** The ticks in the backlog that was queued last. There is none while the snapshot is the last. */
  #backlog: { readonly last: number; readonly ticks: readonly number[] } | undefined;
  /** The bytes that the last packet had for transactions. */
  #packetRoom = 0;
  #isSnapshotSent = false;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** The first tick whose transaction will not soon have left, at `rate` bytes a second. */
  horizon(rate: number): number {
    const { waiting } = this.#connection.bulk;
    if (waiting === 0) return Infinity;
    if (!this.#backlog) return 0;

    // The backlog's first transactions may have arrived in a packet, before it was queued.
    const { last, ticks } = this.#backlog;
    const lacked = ticks.at(Math.max(0, ticks.length - (last - this.#acknowledged)));
    let room = rate * SOON - waiting;
    if (room < 0 && lacked !== undefined) return lacked;
    return this.#pending.find((transaction) => (room -= sizeOf(transaction)) < 0)?.tick ?? Infinity;
  }

  get isSnapshotSent(): boolean {
    return this.#isSnapshotSent;
  }

  /** The client has all up to this number. */
  get acknowledged(): number {
    return this.#acknowledged;
  }

  /** Whether the client is so far behind that it should come back for a snapshot instead. */
  get isOverwhelmed(): boolean {
    return this.#pendingBytes > MAX_FROM_HOST || this.last - this.#acknowledged >= MAX_COUNTER_LEAD;
  }

  begin(welcome: Welcome): void {
    this.#connection.queueMessage(welcome);
  }

  add(transaction: Transaction): void {
    this.#pending.push(transaction);
    this.#pendingBytes += sizeOf(transaction);
    this.bytes += transaction.bytes.length;
    this.last++;
  }

  /** The client has all up to this number. */
  acknowledge(number: number): void {
    this.#acknowledged = Math.max(this.#acknowledged, number);
    this.#take(this.#pending.length - (this.last - number));
  }

  /** The transactions for a packet that has `room` bytes for them: all that are pending, or none. */
  forPacket(room: number): readonly Transaction[] {
    this.#packetRoom = room;
    this.#refill();
    // Behind bulk data they could not be applied, however often they were repeated.
    return this.#connection.bulk.waiting > 0 ? [] : this.#pending;
  }

  /** Sends as much of the snapshot and the backlogs as the schedule allows. */
  sendBulk(schedule: SendSchedule, loan: number): void {
    const { bulk } = this.#connection;
    while (bulk.waiting > 0) {
      schedule.noteChunks(bulk.flush(schedule.bulkRoom(loan, this.#isSnapshotSent)));
      if (bulk.waiting > 0) return;
      this.#isSnapshotSent = true;
      this.#refill();
    }
  }

  /** Queues all that is pending, because no more packets will follow. */
  finish(): void {
    while (this.#pending.length > 0) this.#queueBacklog();
  }

  /** Queues a backlog, if the last has gone and what is pending would not fit in a packet. */
  #refill(): void {
    const isIdle = this.#connection.bulk.waiting === 0;
    if (isIdle && this.#pendingBytes > this.#packetRoom) this.#queueBacklog();
  }

  #queueBacklog(): void {
    let count = 0;
    for (let bytes = 0; count < this.#pending.length && bytes < BACKLOG_BYTES; count++) {
      bytes += sizeOf(this.#pending[count]);
    }

    const transactions = this.#take(count), last = this.last - this.#pending.length;
    this.#backlog = { last, ticks: transactions.map(({ tick }) => tick) };
    this.#connection.queueMessage({ kind: "backlog", last, transactions });
  }

  #take(count: number): Transaction[] {
    const taken = this.#pending.splice(0, count);
    for (const transaction of taken) this.#pendingBytes -= sizeOf(transaction);
    return taken;
  }
}

function sizeOf({ bytes }: Transaction): number {
  return bytes.length + OVERHEAD;
}
