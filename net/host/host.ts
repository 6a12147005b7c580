import type { PlayerId } from "../../common/mod.ts";
import { turnOf } from "../input/frame.ts";
import type { Core, Side } from "../room/core.ts";
import type { Farewell } from "../room/messages.ts";
import type { RoomStats } from "../room/room.ts";
import type { Link, PeerId, Session } from "../transport/transport.ts";
import { Admission } from "./admission.ts";
import type { ClientConnection } from "./client_connection.ts";
import { PlayerSlot } from "./player_slot.ts";
import { shareUplink } from "./uplink.ts";

/** With two, the room survives its successor dying together with its host. */
const STANDBYS = 2;

/** This peer while it is the host: it runs the ticks, and tells the clients. */
export class Host implements Side {
  readonly #core: Core;
  readonly #session: Session | undefined;
  readonly #epoch: number;
  readonly #admission: Admission;
  readonly #slots = new Map<PlayerId, PlayerSlot>();
  /** The order of succession as the server last heard it. */
  #succession: string | undefined;
  /** Whether a player has come, gone or changed its handicap since the successors were named. */
  #haveSeatsChanged = true;

  /** A solo game has no session. */
  constructor(core: Core, session: Session | undefined, epoch: number) {
    this.#core = core;
    this.#session = session;
    this.#epoch = epoch;
    this.#admission = new Admission(core);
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
      this.#tick();
      replica.drawTick = replica.tick - 1 + (due > 1 ? 1 : metronome.blend);
      if (!settle()) return;
    }
    replica.drawTick = replica.tick - 1 + metronome.blend;
  }

  lastFrame(player: PlayerId): number {
    return this.#slots.get(player)?.frames.lastRun ?? this.#core.frame;
  }

  /** Whether anyone could take over, if only a player that has not yet followed to this host. */
  get hasSuccessor(): boolean {
    return this.#successors().length > 0;
  }

  /** Whether one of them is being heard, so that the room is sure to go on. */
  get hasReadySuccessor(): boolean {
    const { rows } = this.#core.roster;
    return this.#successors().some(({ player, client }) =>
      client && rows.get(player)!.status === "connected"
    );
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
    for (const slot of this.#slots.values()) slot.dismiss(reason);
  }

  stats(): RoomStats {
    return { link: null, delay: 0, clients: this.#clients().map((client) => client.stats()) };
  }

  #tick(): void {
    const core = this.#core, { replica } = core;
    replica.tick = replica.drawTick = replica.openTick;

    this.#admission.attend((arrival) => {
      this.#seatOf(arrival.player).connect(this.#epoch, arrival);
      this.#haveSeatsChanged = true;
    });
    for (const slot of this.#slots.values()) slot.receive();

    this.#playOwnFrame();
    for (const slot of this.#slots.values()) core.log.guard("A player's turn", () => slot.play());
    core.runSteps("host");

    const clients = this.#commit();
    const budget = shareUplink(core.settings, clients.length);
    for (const client of clients) client.send(budget);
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
    core.outbox.fill(
      turnOf(player, frame, "host", false),
      (request) => core.results.decide(turn, request),
    );
    core.runHooks("frame", (hook) => hook(turn));
  }

  #commit(): ClientConnection[] {
    const { replica, roster } = this.#core;
    for (const [player, slot] of this.#slots) {
      if (slot.reviewHandicap()) this.#haveSeatsChanged = true;
      if (roster.rows.has(player)) continue;
      slot.dismiss("removed");
      this.#slots.delete(player);
      this.#haveSeatsChanged = true;
    }
    if (this.#haveSeatsChanged) this.#nameSuccessors();

    const entries = replica.commit(), clients = this.#clients();
    for (const client of clients) client.record(entries);
    return clients;
  }

  /** By their handicaps, and then the earliest first. */
  #successors(): PlayerSlot[] {
    if (!this.#core.roster.houseRules.migration) return [];
    return [...this.#slots.values()]
      .filter(({ handicap }) => handicap < Infinity)
      .sort((a, b) => a.handicap - b.handicap || a.player - b.player);
  }

  #nameSuccessors(): void {
    const { rows } = this.#core.roster, order = this.#successors();
    this.#haveSeatsChanged = false;
    order.forEach(({ client }, place) => client && (client.standby = place < STANDBYS));

    const peers = order.map(({ player }) => rows.get(player)!.peer);
    if (peers.join() === this.#succession) return;
    this.#succession = peers.join();
    this.#session?.setMembers(peers);
  }

  #clients(): ClientConnection[] {
    const clients: ClientConnection[] = [];
    for (const { client } of this.#slots.values()) if (client) clients.push(client);
    return clients;
  }

  #seatOf(player: PlayerId): PlayerSlot {
    if (!this.#slots.has(player)) this.#slots.set(player, new PlayerSlot(this.#core, player));
    return this.#slots.get(player)!;
  }
}
