import type { PlayerId } from "../../common/mod.ts";
import type { Connection } from "../room/connection.ts";
import type { Core } from "../room/core.ts";
import type { Welcome } from "../room/messages.ts";
import { MotionReceiver } from "../state/motion_receiver.ts";
import { applySnapshot } from "../state/snapshot.ts";
import { applyTransaction } from "../state/transaction.ts";
import { INPUT_INTERVAL, MAX_CATCH_UP, SEND_INTERVAL, TICK_SECONDS, ticksIn } from "../time.ts";
import { BitReader } from "../wire/bits.ts";
import { Malformed } from "../wire/malformed.ts";
import { ACK_HISTORY, encodeUpPacket, readDownHeader, type Transaction } from "../wire/packets.ts";
import { Inbox } from "./inbox.ts";
import { Predictor } from "./predictor.ts";
import { ViewClock } from "./view_clock.ts";

/** With this many bytes waiting in the link, a packet is skipped. The next repeats its frames. */
const CONGESTED_BYTES = 4096;

/** Ticks for which the view waits for a transaction, so as to show it on its own tick. */
const OVERDUE = ticksIn(0.15);

/** On a client: the game as played over one link, from its welcome on. */
export class Follower {
  readonly inbox: Inbox;
  readonly predictor: Predictor;
  readonly clock: ViewClock;
  /** Set when a transaction could not be read. Nothing after it can be, so a snapshot is needed. */
  isDerailed = false;

  readonly #core: Core;
  readonly #connection: Connection;
  readonly #epoch: number;
  readonly #motion: MotionReceiver;
  #newestTick: number;
  /** Ticks that the host has run beyond that, roughly, until a packet says. */
  #unseenTicks: number;
  #history = 0;
  /** Counted in this player's frames. */
  #arrivedAt: number;
  #acknowledgedFrame: number;

  /** Takes in the snapshot, which was `age` seconds on its way. If it is `Malformed`, nothing changes. */
  constructor(core: Core, connection: Connection, welcome: Welcome, age: number) {
    const player = welcome.player as PlayerId;
    applySnapshot(core.replica, player, welcome.snapshot);
    core.outbox.resume(welcome.verdicts);

    this.#core = core;
    this.#connection = connection;
    this.#epoch = core.replica.epoch = welcome.epoch;
    this.#motion = new MotionReceiver(core.replica, connection.traffic);
    this.#newestTick = core.replica.tick;
    this.#unseenTicks = ticksIn(age);
    this.#arrivedAt = this.#acknowledgedFrame = core.frame;
    this.inbox = new Inbox(core.replica.tick);
    this.clock = new ViewClock(core.replica.tick);
    this.predictor = new Predictor(core, player);
  }

  /** Reads the packets that have arrived, and says whether any was new. */
  receive(): boolean {
    const before = this.#newestTick;
    this.#connection.receivePackets((packet) => this.#readPacket(packet));
    if (this.#newestTick === before) return false;

    this.clock.observe(this.#newestTick);
    return true;
  }

  /**
   * The last tick that may be shown. The view waits a moment for a missing transaction. Then motion
   * goes on without it, until the tables have caught up.
   */
  get showableTick(): number {
    const { clock, inbox: { completeTick } } = this;
    const isOverdue = clock.now > completeTick ||
      this.#newestTick - completeTick > clock.delay + OVERDUE;
    return isOverdue ? Math.max(this.#newestTick, completeTick) : completeTick;
  }

  /** Whether the host has told of transactions that have not come. */
  get isBehind(): boolean {
    return this.inbox.completeTick < this.#newestTick;
  }

  /** Shows the ticks up to `tick`. `settle` calls the listeners, and says whether to go on. */
  showUpTo(tick: number, settle: () => boolean): boolean {
    const core = this.#core, { replica } = core, { inbox } = this;

    // Overdue transactions, which have come at last, are applied one by one.
    for (let late; !this.isDerailed && (late = inbox.take(replica.tick));) {
      this.#apply(late);
      if (!settle()) return false;
    }

    while (replica.tick < tick && !this.isDerailed) {
      // Far behind, only the ticks that have transactions are visited, and the last few are stepped.
      const stepFrom = tick - MAX_CATCH_UP + 1;
      const transaction = inbox.take(Math.max(replica.tick + 1, stepFrom));
      replica.tick = replica.drawTick = Math.max(replica.tick + 1, transaction?.tick ?? stepFrom);
      replica.tableLag = Math.max(0, replica.tick - inbox.completeTick);

      if (transaction) this.#apply(transaction);
      if (replica.tick >= stepFrom) core.runSteps("client");
      if (!settle()) return false;
    }
    return true;
  }

  /** Runs one input frame, and sends a packet if one is due. */
  play(): void {
    const core = this.#core;
    this.predictor.predict();
    if (
      core.frame % INPUT_INTERVAL !== 0 ||
      this.#connection.link.buffered("unreliable") > CONGESTED_BYTES
    ) return;

    this.#connection.sendPacket(encodeUpPacket(this.#epoch, core.frameSchema, {
      tick: this.#newestTick,
      history: this.#history,
      held: core.frame - this.#arrivedAt - 1,
      transaction: this.inbox.received,
      frames: this.predictor.framesAfter(this.#acknowledgedFrame),
    }));
  }

  #apply({ tick, bytes }: Transaction): void {
    const { replica } = this.#core;
    replica.tableLag = replica.tick - tick;
    try {
      applyTransaction(replica, tick, bytes, this.#connection.traffic);
    } catch (error) {
      if (!(error instanceof Malformed)) throw error;
      this.#connection.malformed++;
      this.isDerailed = true;
    }
  }

  #readPacket(packet: Uint8Array): void {
    const { frame } = this.#core, connection = this.#connection;
    const reader = new BitReader(packet);
    const header = readDownHeader(reader, this.#epoch, {
      tick: this.#newestTick + this.#unseenTicks,
      frame,
      transaction: this.inbox.received,
    });
    // An overtaken packet has nothing that a newer one lacks.
    const gap = header.tick - this.#newestTick;
    if (gap <= 0) return;

    const storeMotion = this.#motion.read(reader, header.tick);
    reader.finish();
    this.inbox.add(header.lastTransaction, header.transactions, header.tick);
    storeMotion();

    this.#history = gap > ACK_HISTORY
      ? 0
      : (((this.#history << 1) | 1) << (gap - 1)) & ((1 << ACK_HISTORY) - 1);
    this.clock.noteGap(this.#newestTick, header.tick);
    this.#newestTick = header.tick;
    this.#unseenTicks = 0;
    this.#arrivedAt = frame;
    connection.noteArrival(Math.ceil(gap / SEND_INTERVAL) - 1);

    if (header.frame <= this.#acknowledgedFrame) return;
    this.#acknowledgedFrame = header.frame;
    connection.noteRoundTrip(Math.max(1, frame - header.frame - header.held) * TICK_SECONDS);
  }
}
