import { clamp, type PlayerId } from "../../common/mod.ts";
import { TokenBucket } from "../input/token_bucket.ts";
import { type Frame, turnOf } from "../input/frame.ts";
import { FrameQueue } from "../input/frame_queue.ts";
import type { Core } from "../room/core.ts";
import type { Farewell } from "../room/messages.ts";
import { TICK_SECONDS, ticksIn } from "../time.ts";
import type { Arrival } from "./admission.ts";
import { ClientConnection } from "./client_connection.ts";

/** The oldest view that a frame is run against, in ticks. Streams keep no more history. */
const MAX_VIEW_AGE = ticksIn(1.5);

/** What a new link counts as. Each costs a snapshot, which no byte budget covers. */
const LINK_OFFENCES = 25;

/** On the host: one remote player, whether or not it has a link just now. */
export class PlayerSlot {
  client: ClientConnection | undefined;
  frames: FrameQueue;

  readonly #core: Core;
  /** Malformed messages and floods that are forgiven. A player that goes past them is removed. */
  readonly #forgiveness = new TokenBucket(10, 200);
  #offencesCounted = 0;
  /** Ticks are counted, not seconds, so that a host that was itself paused blames nobody. */
  #silentTicks = 0;
  #lostTicks = 0;
  #reviewedHandicap: number | undefined;
  #wasReady = false;

  constructor(core: Core, readonly player: PlayerId) {
    this.#core = core;
    this.frames = new FrameQueue(core.controls, 1);
  }

  /**
   * How far back it stands as a successor. Those who are playing come first, then those with a direct
   * link. One who is lost or gone is out of the running.
   */
  get handicap(): number {
    const { client } = this, status = this.#core.roster.rows.get(this.player)?.status ?? "lost";
    if (status === "lost") return Infinity;
    return (client ? 0 : 4) + (status === "connected" && !client?.isLoading ? 0 : 2) +
      (client?.connection.link.route === "relay" ? 1 : 0);
  }

  /** Says whether its place in the order of succession may have changed since the last call. */
  reviewStanding(): boolean {
    const { handicap } = this, isReady = this.client?.isReadyStandby === true;
    const hasChanged = handicap !== this.#reviewedHandicap || isReady !== this.#wasReady;
    this.#reviewedHandicap = handicap;
    this.#wasReady = isReady;
    return hasChanged;
  }

  /** Gives the player a new link. Nothing more is read from its earlier one. */
  connect(epoch: number, { connection, secret, firstFrame }: Arrival): void {
    this.dismiss("replaced");
    this.frames = new FrameQueue(this.#core.controls, firstFrame, this.frames);
    this.client = new ClientConnection(
      this.#core,
      epoch,
      connection,
      this.player,
      this.frames,
      secret,
    );
    this.#offencesCounted = this.#silentTicks = this.#lostTicks = 0;
    this.#offend(LINK_OFFENCES);
  }

  dismiss(reason: Farewell, sendsAll = false): void {
    this.client?.dismiss(reason, sendsAll);
    this.client = undefined;
  }

  /** Reads the link, and keeps the player's status. */
  receive(): void {
    const { roster, settings: { timeouts } } = this.#core, { player, client } = this;

    const outcome = client?.receive() ?? "nothing";
    this.#silentTicks = outcome === "heard" ? 0 : this.#silentTicks + 1;
    if (client) this.#offend(client.connection.malformed - this.#offencesCounted);
    this.#offencesCounted = client?.connection.malformed ?? 0;
    if (!roster.rows.has(player)) return;

    const isOverdue = this.#silentTicks > ticksIn(timeouts.lost) &&
      !(client && this.#core.excuses(player, this.#silentTicks * TICK_SECONDS));
    const isLost = outcome === "away" || isOverdue ||
      roster.rows.get(player)!.status === "lost";
    if (client && (isLost || outcome === "left" || client.connection.link.closed)) {
      client.connection.link.close();
      this.client = undefined;
    }

    if (outcome === "left" || (isLost && ++this.#lostTicks > ticksIn(timeouts.return))) {
      roster.strikeOff(player);
    } else if (isLost) roster.setStatus(player, "lost");
    else if (outcome === "heard") roster.setStatus(player, "connected");
    else if (this.#silentTicks > ticksIn(timeouts.stalled)) roster.setStatus(player, "stalled");
  }

  /** Runs the player's requests and input for this tick. */
  play(): void {
    const core = this.#core, { player } = this, { tick } = core.replica;
    // A player who is following to a new host stands still meanwhile, and so must its pawn.
    if (!this.frames.hasBegun && core.roster.rows.get(player)?.status !== "lost") return;

    const isHere = () => core.roster.rows.has(player);
    const turnFor = (frame: Frame) => {
      const viewTick = clamp(frame.viewTick, tick - MAX_VIEW_AGE, tick - 1);
      return turnOf(player, { ...frame, viewTick }, "host", true);
    };

    core.replica.witness = this.client?.motion;
    this.frames.run(tick, (frame, request) => {
      const isStale = tick - frame.viewTick > ticksIn(core.settings.timeouts.request);
      if (isHere() && !core.results.decide(turnFor(frame), request, isStale)) this.#offend(1);
    }, (frame) => {
      const turn = turnFor(frame);
      if (isHere()) core.runHooks("frame", (hook) => hook(turn));
    });
    core.replica.witness = undefined;
  }

  #offend(times: number): void {
    const { roster, log, time } = this.#core;
    for (; times > 0 && roster.rows.has(this.player); times--) {
      if (this.#forgiveness.take(time)) continue;
      log.warn(
        `offender ${this.player}`,
        `Player ${this.player} kept breaking the protocol's limits, and was removed.`,
      );
      roster.strikeOff(this.player);
    }
  }
}
