import type { JoinFailure } from "../../common/mod.ts";
import { Connection } from "../room/connection.ts";
import type { Core, Side } from "../room/core.ts";
import type { Identity } from "../room/identity.ts";
import { PROTOCOL_VERSION } from "../room/manifest.ts";
import { decodeHostMessage, type HostMessage, MAX_FROM_HOST } from "../room/messages.ts";
import type { CloseReason, RoomStats } from "../room/room.ts";
import { MAX_CATCH_UP, TICK_SECONDS } from "../time.ts";
import type { Link, Session } from "../transport/transport.ts";
import { Download } from "./download.ts";
import { Follower } from "./follower.ts";

/** Seconds before dialling again, after a dial that failed or a link that broke. */
const REDIAL_PAUSE = 0.5;

/** Seconds that a hello may go unanswered, once in the game, before another link is tried. */
const HELLO_PATIENCE = 12;

/** Seconds for which a former host's last ticks are still taken in. */
const PARTING_WAIT = 0.5;

/** Why this client cannot go on: as a failure to join, and as the end of a game. */
export interface Ending {
  readonly cause: JoinFailure;
  readonly reason: CloseReason;
  readonly message: string;
}

/** This peer while it is a client: it keeps a link to whoever hosts, and follows the game over it. */
export class Client implements Side {
  /** Set once there is no way on. */
  ending: Ending | undefined;

  readonly #core: Core;
  readonly #session: Session;
  readonly #identity: Identity;
  /** The link in use, or the one that awaits its welcome. */
  #connection: Connection | undefined;
  /** The welcome that is arriving on it. */
  #download: Download | undefined;
  /** It outlasts its link, so that a successor can finish what had arrived. */
  #follower: Follower | undefined;
  /** The link to a host that has just been succeeded. It is only read, and only for a moment. */
  #parting: { connection: Connection; until: number } | undefined;
  #isWelcomed = false;
  #hasReported = false;
  /** Seconds without a word from a host. A pause of this peer's own counts for little. */
  #silence = 0;
  /** When the host's silence was last excused, in the room's seconds. */
  #excusedAt = -Infinity;
  /** When to dial, in the room's seconds. */
  #dialAt: number | undefined;

  constructor(core: Core, session: Session, identity: Identity) {
    this.#core = core;
    this.#session = session;
    this.#identity = identity;
  }

  /** Whether the host is being heard. */
  get isPlaying(): boolean {
    return this.#isWelcomed && !this.#hasReported;
  }

  /** When more of a snapshot last arrived, in the room's seconds. */
  get progressedAt(): number {
    return this.#download?.progressedAt ?? 0;
  }

  /** Whether the host was alive a moment ago, and may yet send its last word. */
  get expectsHandover(): boolean {
    return this.isPlaying && this.#silence < 1;
  }

  /** Drops the link, if any, and looks for the present host after `pause` seconds. */
  redial(pause = 0): void {
    this.#hangUp();
    this.#dialAt = this.#core.time + pause;
  }

  /** The room has a new host. */
  follow(): void {
    // The server's word may overtake the old host's last ticks, whose events must still be heard.
    if (this.expectsHandover) {
      this.#parting = { connection: this.#connection!, until: this.#core.time + PARTING_WAIT };
      this.#connection = undefined;
    }

    this.#hasReported = false;
    this.#silence = 0;
    this.redial();
  }

  /** A newcomer gives up, unless the host may have died: then its successor will answer. */
  dialFailed(isHostSilent: boolean): void {
    if (this.#core.replica.player === null && !isHostSilent) {
      this.#end(
        "no-route",
        "host-lost",
        "No link to the host could be made, directly or through the relay.",
      );
    }
    this.#dialAt = this.#core.time + REDIAL_PAUSE;
  }

  accept(link: Link): void {
    // Even if the old link has come back to life meanwhile: the sessions close it as this one opens.
    const { manifest, profile, frame, replica: { player } } = this.#core;
    const { secret, claim } = this.#identity;
    this.#hangUp();
    this.#awaitAnswer();
    this.#connection = new Connection(link, MAX_FROM_HOST);
    this.#download = new Download(this.#core, this.#connection, this.progressedAt);
    this.#connection.sendMessage({
      kind: "hello",
      protocol: PROTOCOL_VERSION,
      manifest,
      profile,
      secret,
      ...(player === null ? {} : { player }),
      claim,
      frame: frame + 1,
    });
  }

  /** `elapsed` is in ticks. `settle` calls the listeners, and says whether to go on. */
  advance(elapsed: number, settle: () => boolean): void {
    const core = this.#core;
    this.#silence += Math.min(elapsed, MAX_CATCH_UP) * TICK_SECONDS;
    this.#follower?.clock.pass(elapsed);
    this.#receive();
    this.#watchHost();

    const follower = this.#follower, due = core.metronome.advance(elapsed);
    if (!follower || !settle()) return;

    // A snapshot is on its way, perhaps sooner than the delayed clock would reach the last events.
    const isAwaitingWelcome = this.#connection !== undefined && !this.#isWelcomed;
    if (isAwaitingWelcome && !follower.showUpTo(follower.inbox.completeTick, settle)) return;

    follower.clock.advance(elapsed, follower.showableTick);
    if (!follower.showUpTo(Math.ceil(follower.clock.now - 1e-6), settle)) return;
    core.replica.drawTick = Math.min(follower.clock.now, core.replica.tick);
    if (follower.isDerailed && this.#isWelcomed) this.redial(REDIAL_PAUSE);

    for (let left = due; left > 0 && this.#isWelcomed; left--) {
      follower.play();
      if (!settle()) return;
    }
  }

  replay(frame: number): void {
    this.#follower?.predictor.replay(frame);
  }

  /** Before taking over: applies all that has arrived, whatever the delayed clock says. */
  catchUp(settle: () => boolean): void {
    this.#receive();
    this.#follower?.showUpTo(this.#follower.inbox.completeTick, settle);
    this.#endParting();
    this.#hangUp();
  }

  /** `away` keeps this player's place. If the page turns out to live on, it comes back. */
  leave(reason: "left" | "away"): void {
    // Also before the welcome, since the hello may already have made a player.
    this.#connection?.closeWith({ kind: "bye", reason });
    this.redial(REDIAL_PAUSE);
  }

  stats(): RoomStats {
    const delay = (this.#follower?.clock.delay ?? 0) * TICK_SECONDS;
    return { link: this.#connection?.stats() ?? null, delay, clients: [] };
  }

  #receiveParting(): void {
    if (!this.#parting) return;
    const { connection, until } = this.#parting, { closed } = connection.link;

    connection.receiveMessages((bytes) => {
      const message = decodeHostMessage(bytes);
      if (message.kind === "backlog") this.#follower!.inbox.add(message.last, message.transactions);
      return true;
    });
    if (closed || this.#core.time >= until) this.#endParting();
  }

  #endParting(): void {
    this.#parting?.connection.link.close();
    this.#parting = undefined;
  }

  #receive(): void {
    this.#receiveParting();
    const connection = this.#connection;
    if (!connection) return;

    // Packets are read on both sides of the messages, which may begin or end the link's game.
    const wasWelcomed = this.#isWelcomed;
    const bulkBefore = connection.bulk.bytesReceived;
    let isHeard = wasWelcomed && this.#follower!.receive();
    connection.receiveMessages((bytes) => {
      this.#read(connection, decodeHostMessage(bytes));
      return this.#connection === connection;
    });
    if (this.#connection !== connection) return;
    if (!wasWelcomed) {
      isHeard = this.#isWelcomed ? this.#follower!.receive() : this.#download!.attend();
    }

    // A part of a message is as good a sign of life as a packet.
    if (isHeard || connection.bulk.bytesReceived > bulkBefore) {
      this.#silence = 0;
      this.#dialAt = undefined;
      this.#report(false);
      if (this.#isWelcomed) this.#core.runHooks("received", (hook) => hook());
    }
    if (connection.link.closed) this.redial(REDIAL_PAUSE);
  }

  #read(connection: Connection, message: HostMessage): void {
    if (message.kind === "welcome" && !this.#isWelcomed) {
      this.#follower = new Follower(this.#core, connection, message, this.#download!.age);
      this.#download!.finish();
      this.#isWelcomed = true;
      this.#identity.confirm(message.secret);
      this.#core.runHooks("resync", (hook) => hook());
    } else if (message.kind === "backlog" && this.#isWelcomed) {
      this.#follower!.inbox.add(message.last, message.transactions);
    } else if (message.kind === "refusal") {
      this.#end(message.cause, "removed", message.message);
    } else if (message.kind === "bye") {
      if (message.reason === "removed") {
        this.#end("refused", "removed", "The host removed this player.");
      }
      if (message.reason === "replaced") {
        this.#end("refused", "replaced", "This player has joined from another page.");
      }
      if (message.reason === "host-left") {
        this.#end("no-such-room", "host-lost", "The host has left.");
      }
      // Saying so moves things on if the host's own word to the server is lost.
      if (message.reason === "handover") this.#report(true);
      this.redial(HELLO_PATIENCE / 4);
    }
  }

  #watchHost(): void {
    const { time, replica, roster, settings: { timeouts } } = this.#core;
    // An excuse is read from the tables, so it is no good if the host has since changed them.
    const isExcused = this.isPlaying && this.#silence > timeouts.hostLost &&
      !this.#follower?.isBehind &&
      this.#core.excuses("host", this.#silence);
    if (isExcused) {
      this.#excusedAt = time;
      // The host may have died instead. Those who never heard the excuse will not wait for ever.
      if (this.#silence > timeouts.lost) this.#session.reportHost(true, true);
      return;
    }

    // A joiner is owed no word until it is let in. From then on its silence would count as a
    // vote for the host.
    if (replica.player === null && !this.#session.isMember()) this.#silence = 0;

    if (this.#silence > timeouts.hostLost && !this.#hasReported) {
      this.#report(true);
      // The outage may be this peer's own, and then a fresh link is the cure.
      this.#dialAt ??= time;
    }

    const patience = roster.houseRules.migration
      ? timeouts.return
      : Math.min(timeouts.return, timeouts.lost);
    if (replica.player !== null && Math.min(this.#silence, time - this.#excusedAt) > patience) {
      this.#end("no-route", "host-lost", `No host has been heard for ${patience} s.`);
    }

    if (this.#dialAt !== undefined && time >= this.#dialAt && !this.#parting) {
      // The session answers every dial.
      this.#dialAt = Infinity;
      this.#session.dial();
    }
  }

  /** A newcomer waits out its whole join, so that the host's `admit` is asked once. */
  #awaitAnswer(): void {
    const { time, replica } = this.#core;
    this.#dialAt = time + (replica.player === null ? Infinity : HELLO_PATIENCE);
  }

  #report(isLost: boolean): void {
    // A joiner has no game to carry on, so it has no say in who hosts.
    const abstains = this.#core.replica.player === null;
    this.#session.reportHost(isLost, isLost && abstains);
    this.#hasReported = isLost;
  }

  #hangUp(): void {
    this.#connection?.link.close();
    this.#connection = undefined;
    this.#isWelcomed = false;
  }

  #end(cause: JoinFailure, reason: CloseReason, message: string): void {
    this.ending ??= { cause, reason, message };
    this.#hangUp();
  }
}
