import type { PlayerId } from "../../common/mod.ts";
import { turnOf } from "../input/frame.ts";
import type { Core, Side } from "../room/core.ts";
import type { Farewell } from "../room/messages.ts";
import type { RoomStats } from "../room/room.ts";
import type { Link, PeerId, Session } from "../transport/transport.ts";
import { Admission } from "./admission.ts";
import { Advertiser } from "./advertiser.ts";
import type { ClientConnection } from "./client_connection.ts";
import { PlayerSlot } from "./player_slot.ts";
import { Succession } from "./succession.ts";
import { lendWindow, shareUplink } from "./uplink.ts";

const receive = (slot: PlayerSlot) => slot.receive();

/** This peer while it is the host: it runs the ticks, and tells the clients. */
export class Host implements Side {
  readonly succession: Succession;

  readonly #core: Core;
  readonly #session: Session | undefined;
  readonly #epoch: number;
  readonly #admission: Admission;
  readonly #advertiser: Advertiser | undefined;
  readonly #slots = new Map<PlayerId, PlayerSlot>();
  /** Whether features are still getting ready to play on from a save. No step runs meanwhile. */
  #isRestoring: boolean;

  /** A solo game has no session. A successor is given the last host's order of succession. */
  constructor(
    core: Core,
    session: Session | undefined,
    epoch: number,
    origin: "founded" | "restored" | "inherited",
    members: readonly PeerId[] = [],
  ) {
    this.#core = core;
    this.#session = session;
    this.#epoch = core.replica.epoch = epoch;
    this.#isRestoring = origin === "restored";
    this.#admission = new Admission(core);
    this.#advertiser = session && new Advertiser(core, session);
    this.succession = new Succession(core.roster, session, this.#slots, members);
    for (const player of core.roster.rows.ids()) {
      if (player !== core.replica.player) this.#seatOf(player);
    }
  }

  accept(peer: PeerId, link: Link): void {
    this.#admission.knock(peer, link);
  }

  /** `elapsed` is in ticks. `settle` calls the listeners, and says whether to go on. */
  advance(elapsed: number, settle: () => boolean): void {
    const { replica, metronome } = this.#core;
    for (let due = metronome.advance(elapsed); due > 0; due--) {
      this.#isRestoring &&= this.#core.isStillRestoring();
      if (!this.#isRestoring || this.#isAwaited) this.#tick();
      replica.drawTick = replica.tick - 1 + (due > 1 ? 1 : metronome.blend);
      if (!settle()) return;
    }
    replica.drawTick = replica.tick - 1 + metronome.blend;
  }

  lastFrame(player: PlayerId): number {
    return this.#slots.get(player)?.frames.lastRun ?? this.#core.frame;
  }

  /** Whether no other player is in the room, but for those who are lost. */
  get isAlone(): boolean {
    return [...this.#slots.values()].every(({ handicap }) => handicap === Infinity);
  }

  /** Gives the standbys the very latest state, and the room to the first of them. */
  handOver(isLeaving: boolean): void {
    const { replica, roster } = this.#core;
    if (replica.player !== null) {
      if (isLeaving) roster.strikeOff(replica.player);
      else roster.setStatus(replica.player, "lost");
    }
    for (const stream of replica.streams) for (const id of stream.moving) stream.checkpoint(id);

    replica.tick = replica.openTick;
    this.#commit();
    this.close("handover");
    this.#session?.resign();
  }

  close(reason: Farewell): void {
    this.#admission.close();
    // A joiner gets a new snapshot from the successor. The rest of this one would only hold that up.
    const hasSuccessor = this.#clients().some((client) => client.isSnapshotSent);
    for (const slot of this.#slots.values()) {
      const isOwed = !hasSuccessor || slot.client?.isSnapshotSent;
      slot.dismiss(reason, reason === "handover" && isOwed);
    }
  }

  stats(): RoomStats {
    return { link: null, delay: 0, clients: this.#clients().map((client) => client.stats()) };
  }

  /** Whether anyone needs an answer. Only then does a restoring room's clock run on from the save. */
  get #isAwaited(): boolean {
    return this.#slots.size > 0 || this.#admission.hasCallers ||
      this.#core.outbox.hasPending;
  }

  #tick(): void {
    const core = this.#core, { replica } = core;
    replica.tick = replica.drawTick = replica.openTick;

    if (this.#admission.hasCallers) this.#admit();
    this.#slots.forEach(receive);

    this.#playOwnFrame();
    this.#slots.forEach(this.#play);
    if (!this.#isRestoring) core.runSteps("host");

    const clients = this.#commit();
    if (clients.length > 0) this.#send(clients);
    this.#advertiser?.review();
  }

  #admit(): void {
    this.#admission.attend((arrival) => {
      this.#seatOf(arrival.player).connect(this.#epoch, arrival);
      this.succession.invalidate();
    });
  }

  readonly #play = (slot: PlayerSlot) => this.#core.log.guard("A player's turn", () => slot.play());

  /** Every packet goes ahead of any bulk data, since all links share the uplink. */
  #send(clients: readonly ClientConnection[]): void {
    const budget = shareUplink(this.#core.settings, clients.length);
    for (const client of clients) client.send(budget);

    const senders = clients.filter(({ hasBulk }) => hasBulk);
    let lent = senders.reduce((sum, { borrowed }) => sum + borrowed, 0);
    for (const client of senders) {
      lent -= client.borrowed;
      client.sendBulk(lendWindow(senders.length, lent));
      lent += client.borrowed;
    }
    for (const client of clients) client.endTick();
  }

  /** The host's own player goes the way that a remote one does, less the bytes. */
  #playOwnFrame(): void {
    const core = this.#core, { player, tick } = core.replica;
    if (player === null) return;

    const frame = {
      number: ++core.frame,
      viewTick: tick - 1,
      input: core.controls.take(),
      requests: [],
    };
    const turn = turnOf(player, frame, "host", true);
    if (core.outbox.hasPending) {
      const unvetted = turnOf(player, frame, "host", false);
      core.outbox.fill(unvetted, (request) => core.results.decide(turn, request));
    }
    core.runHooks("frame", (hook) => hook(turn));
  }

  #commit(): ClientConnection[] {
    this.#slots.forEach(this.#dismissIfRemoved);
    this.succession.review();

    const entries = this.#core.replica.commit(), clients = this.#clients();
    for (let index = 0; index < clients.length; index++) clients[index].record(entries);
    return clients;
  }

  readonly #dismissIfRemoved = (slot: PlayerSlot, player: PlayerId) => {
    if (this.#core.roster.rows.has(player)) return;
    slot.dismiss("removed");
    this.#slots.delete(player);
    this.succession.invalidate();
  };

  #clients(): ClientConnection[] {
    const clients: ClientConnection[] = [];
    if (this.#slots.size === 0) return clients;
    for (const { client } of this.#slots.values()) if (client) clients.push(client);
    return clients;
  }

  #seatOf(player: PlayerId): PlayerSlot {
    if (!this.#slots.has(player)) this.#slots.set(player, new PlayerSlot(this.#core, player));
    return this.#slots.get(player)!;
  }
}
