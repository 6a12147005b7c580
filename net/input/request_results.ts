import type { PlayerId } from "../../common/mod.ts";
import * as field from "../schema/fields.ts";
import type { Net, NetEvent, Table } from "../seam.ts";
import type { Turn } from "./turn.ts";
import type { Replica } from "../state/replica.ts";
import { TICK_SECONDS } from "../time.ts";
import { TokenBucket } from "./token_bucket.ts";
import { type Asking, MAX_SERIAL } from "./frame.ts";
import { checkRequest, type Outbox, type Verdict } from "./outbox.ts";

/** Verdicts kept for each player, so that none is lost with a link or a host. */
export const REMEMBERED_VERDICTS = 16;

/** A stall delivers several seconds' honest requests at once, so the host allows a longer burst. */
const BURST_SECONDS = 3;

/** Decides requests on the host, and carries each verdict to its player. */
export class RequestResults {
  readonly #replica: Replica;
  readonly #outbox: Outbox;
  readonly #perSecond: number;
  readonly #throttles = new Map<PlayerId, TokenBucket>();
  readonly #verdict: NetEvent<Verdict>;
  readonly #record: Table<PlayerId, { verdicts: readonly Verdict[] }>;

  constructor(net: Net, replica: Replica, outbox: Outbox, perSecond: number) {
    this.#replica = replica;
    this.#outbox = outbox;
    this.#perSecond = perSecond;

    const verdict = {
      serial: field.integer({ min: 0, max: MAX_SERIAL }),
      outcome: field.integer({ min: 0 }),
    };
    const verdicts = field.list(field.object(verdict), REMEMBERED_VERDICTS);
    this.#record = net.table("verdicts", { row: { verdicts }, audience: "host", transient: true });
    this.#verdict = net.event("verdict", verdict);
    this.#verdict.on((heard) => outbox.resolve(heard));

    net.hook("player-lost", (player, gone) => {
      if (!gone) return;
      this.#record.remove(player);
      this.#throttles.delete(player);
    });
  }

  verdictsFor(player: PlayerId): readonly Verdict[] {
    return this.#record.get(player)?.verdicts ?? [];
  }

  /**
   * Decides one request. A stale one is refused, since its player has been told that it timed out.
   * Returns false if it broke the rate that an honest client keeps to.
   */
  decide(turn: Turn, request: Asking, isStale = false): boolean {
    const { player } = turn, { serial, verb } = request;
    const verdicts = [...this.verdictsFor(player)];
    if (verdicts.some((earlier) => earlier.serial >= serial)) return true;

    const reason = isStale
      ? "timeout"
      : this.#refusal(turn, request) ?? this.#takeEffect(turn, request);
    const verdict = { serial, outcome: reason ? verb.reasons.indexOf(reason) + 1 : 0 };
    this.#verdict.emit(verdict, player);

    // Overwriting the oldest in place changes one entry, where shifting would change them all.
    const oldest = Math.min(...verdicts.map((earlier) => earlier.serial));
    if (verdicts.length < REMEMBERED_VERDICTS) verdicts.push(verdict);
    else verdicts[verdicts.findIndex((earlier) => earlier.serial === oldest)] = verdict;
    this.#record.set(player, { verdicts });

    return reason !== "throttled";
  }

  #refusal(turn: Turn, { verb, serial, args }: Asking): string | undefined {
    const { log } = this.#replica, { player } = turn;
    const { lettingGo } = verb.definition;
    if (!lettingGo && !this.#isWithinRate(player)) return "throttled";

    const reason = checkRequest(this.#replica, verb, turn, args);
    if (reason) return lettingGo && !this.#isWithinRate(player) ? "throttled" : reason;

    for (const refuses of this.#outbox.vetoes) {
      const allows = log.guard("A veto", () => !refuses({ player, serial, verb: verb.name, args }));
      if (!allows) return "denied";
    }
  }

  #takeEffect(turn: Turn, { verb, args }: Asking): string | undefined {
    const succeeded = this.#replica.log.guard(`The effect of "${verb.name}"`, () => {
      verb.definition.effect(turn, args);
      return true;
    });
    return succeeded ? undefined : "denied";
  }

  #isWithinRate(player: PlayerId): boolean {
    const rate = this.#perSecond;
    if (!this.#throttles.has(player)) {
      this.#throttles.set(player, new TokenBucket(rate, rate * BURST_SECONDS));
    }
    return this.#throttles.get(player)!.take(this.#replica.tick * TICK_SECONDS);
  }
}
