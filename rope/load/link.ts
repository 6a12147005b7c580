import { clamp } from "../../common/mod.ts";
import { End } from "./end.ts";
import type { CheckedLink } from "./options.ts";

/**
 * Even steel stretches, by this many metres for each m/s² on its island's whole mass: 0.1 mm at
 * rest. That shares a load evenly among ropes when fewer would do, as under a plank's four corners.
 */
const LEAST_STRETCH = 1e-5;

/** The most, in metres, that a link is pulled back from at full strength. The rest is overreach. */
const MOST_ERROR = 0.05;
/** The error, in metres, that a change to a link may add. */
const ERROR_FROM_CHANGE = 0.0002;
/** A cord that is suddenly stretched pulls at once, with at most the energy for this many m/s. */
const MOST_SNAP = 10;

/**
 * Overreach is reeled in at up to this, in m/s, braking more gently than gravity so as not to toss.
 */
const REEL_SPEED = 4;
const REEL_BRAKING = 3;
/**
 * A reel picks up its pace by a share each second, up to an acceleration in m/s², and loses it much
 * faster when stalled. One that ran at once whenever its tension dipped would pump a vibration.
 */
const FIRST_PACE = 0.5, JAMMED_PACE = 0.02, LEAST_PACE = 0.002;
const PACE_GAIN = 5, PACE_ACCELERATION = 8, PACE_LOSS = 60, STALLING_STRAIN = 0.9;
/** A reel that is pulled harder than it can pull gives way at up to this, in m/s. */
const YIELD_SPEED = 0.5;
/** A cord can be drawn tight with this many newtons more than its load needs, as a sling is. */
const CORD_STRENGTH = 1000;

/** A link this near to taut, in metres, counts as taut. */
const NEARLY_TAUT = 0.02;

/** One rope's limit on the distance between its ends, and its row in the island's equations. */
export class Link {
  readonly from: End;
  readonly to: End;

  /** In N: the mean since the tick began. */
  tension = 0;
  /** In N, in the last substep. */
  force = 0;
  /** In metres: length lent to a link whose ends are too far apart, so that nothing is flung. */
  overreach = 0;
  /** In metres: stretch that its compliance does not account for. */
  sag = 0;
  /** Whether it was set to something else, or an anchor moved, since it was last solved. */
  changed = true;

  /** The row: an impulse λ must leave `demand − (Aλ) − softness · λ` at or below zero. */
  demand = 0;
  softness = 0;

  #options: CheckedLink;
  /** The rest length now, on its way to the one asked for at `#winchSpeed`. */
  #length: number;
  #winchSpeed = 0;
  #lastAsked: number;
  #lastChange = 0;

  #distance = 0;
  #stretch = 0;
  #parting = 0;
  /** In m/s. It is negative while a stalled winch lends back what it winds in. */
  #reelSpeed = 0;
  /** In m/s: the most that it may reel in at for now. */
  #pace = FIRST_PACE;
  #timeInTick = 0;

  constructor(options: CheckedLink) {
    this.#options = options;
    this.#length = this.#lastAsked = options.length;
    this.from = new End(options.from);
    this.to = new End(options.to);
  }

  get options(): CheckedLink {
    return this.#options;
  }

  set options(options: CheckedLink) {
    this.#options = options;
    this.from.options = options.from;
    this.to.options = options.to;
    this.changed = true;
  }

  /** Whether it has something to pull on, and something to pull against. */
  get isLive(): boolean {
    const { from, to } = this;
    if (from.body?.mode === "absent" || to.body?.mode === "absent") return false;
    return from.load !== null || to.load !== null;
  }

  /** Whether it is being shortened, by a winch or to take back overreach. */
  get isReeling(): boolean {
    return this.overreach > 0 || this.#winchSpeed < 0;
  }

  /** Whether its ends are further apart than any rope could have let them get. */
  get isOutrun(): boolean {
    return this.overreach > MOST_ERROR && this.#options.maxForce === Infinity;
  }

  startTick(seconds: number): void {
    this.#timeInTick = 0;
    if (this.from.startTick(seconds)) this.changed = true;
    if (this.to.startTick(seconds)) this.changed = true;

    // Shortening that goes on from tick to tick is a winch, and the load takes on its speed. A
    // sudden cut in length is not: as a speed it would be a catapult. So trust the lesser of two.
    const { length } = this.#options;
    const change = length - this.#lastAsked;
    const steady = change * this.#lastChange > 0
      ? Math.sign(change) * Math.min(Math.abs(change), Math.abs(this.#lastChange))
      : 0;
    this.#lastAsked = length;
    this.#lastChange = change;
    this.#length = length - steady;
    this.#winchSpeed = steady / seconds;
  }

  mayPullWithin(seconds: number): boolean {
    return this.changed || this.force > 0 ||
      this.#stretch + Math.max(0, this.#parting) * seconds > -NEARLY_TAUT;
  }

  /** Keeps its pull the same when substeps halve, as a sag then pulls four times as hard. */
  halveSubstep(): void {
    if (this.force === 0 || this.sag <= 0) return;
    this.#stretch -= this.sag * 0.75;
    this.changed = true;
  }

  /** Whether this pull would swing one of its bodies past the line of the rope within a substep. */
  wouldWhip(impulse: number, seconds: number): boolean {
    return this.from.wouldWhip(impulse, seconds) || this.to.wouldWhip(impulse, seconds);
  }

  /** Finds the ends, and tells their bodies of the last tension. */
  measure(leastDrag: number): void {
    const { from, to } = this;
    const { wrapped } = this.#options;
    from.locate();
    to.locate();

    const first = from.options.via ?? to.options.via, last = to.options.via ?? first;
    if (first && last) {
      this.#distance = from.aim(first) + wrapped + to.aim(last);
    } else {
      this.#distance = from.aim(to.position);
      to.aim(from.position);
    }

    if (this.force === 0) return;
    const drag = Math.max(this.#options.drag, leastDrag);
    from.brace(this.force, drag);
    to.brace(this.force, drag);
  }

  /** What an impulse of 1 N·s in `other` takes from the speed at which this link's ends part. */
  coupling(other: Link): number {
    const { from, to } = this;
    return from.coupling(other.from) + from.coupling(other.to) + to.coupling(other.from) +
      to.coupling(other.to);
  }

  /** Works out `demand` and `softness`, once the bodies have predicted. `strength` is in N. */
  formRow(seconds: number, islandMass: number, strength: number): void {
    const { compliance, damping } = this.#options;
    this.from.weigh();
    this.to.weigh();
    const mobility = Math.max(this.coupling(this), 1e-3 / islandMass);
    this.#reel(seconds, this.#lendLength(islandMass, mobility), strength);
    this.#parting = this.#reelSpeed - this.#winchSpeed - this.from.approach() - this.to.approach();

    // An implicit spring and damper: compliance · force = stretch + (h + lag) · parting speed.
    // A link too stiff for the substep lags by one more, and so halves its error each time.
    const stiffShare = mobility / (mobility + compliance / (seconds * seconds));
    const lag = 2 * damping * Math.sqrt(compliance / mobility) + seconds * stiffShare;
    this.softness = (compliance + LEAST_STRETCH / islandMass) / (seconds * (seconds + lag));

    // A slack link lets its ends part by just the slack, so a falling body is caught without
    // overshoot.
    this.demand = this.#parting + this.#stretch / (this.#stretch > 0 ? seconds + lag : seconds);
  }

  apply(impulse: number, seconds: number): void {
    if (impulse > 0) {
      this.from.pull(impulse);
      this.to.pull(impulse);
    }
    this.force = impulse / seconds;
    this.#timeInTick += seconds;
    this.tension += (this.force - this.tension) * seconds / this.#timeInTick;

    this.#length += this.#winchSpeed * seconds;
    this.overreach = Math.max(0, this.overreach - this.#reelSpeed * seconds);
    this.from.advance(seconds);
    this.to.advance(seconds);
    this.changed = false;
  }

  /**
   * Splits the distance beyond the rest length into stretch, which pulls, and overreach. Returns the
   * metres of that stretch that are not elastic.
   */
  #lendLength(islandMass: number, mobility: number): number {
    const { compliance, maxForce } = this.#options;
    const beyond = this.#distance - this.#length;
    const elastic = Math.min(
      Math.max(
        MOST_SNAP * Math.sqrt(compliance / mobility),
        compliance * this.force * 1.5,
      ),
      compliance > 0 ? compliance * maxForce : 0,
    );

    let error = MOST_ERROR;
    if (this.changed) error = clamp(this.#stretch - elastic, 0, MOST_ERROR) + ERROR_FROM_CHANGE;
    if (this.force >= maxForce * 0.999) error = ERROR_FROM_CHANGE;
    this.overreach = Math.max(0, Math.min(this.overreach, beyond), beyond - elastic - error);
    this.#stretch = beyond - this.overreach;

    this.sag = this.#stretch - (compliance + LEAST_STRETCH / islandMass) * this.force;
    return this.#stretch - elastic;
  }

  /**
   * Reeling and winching stall at `strength`, and give way beyond it. A jam so holds no more force
   * than it takes to lift the load, and has nothing stored to fling it with.
   */
  #reel(seconds: number, error: number, strength: number): void {
    const { compliance, length, maxForce } = this.#options;
    const spare = compliance > 0 ? Math.min(length / compliance, CORD_STRENGTH) : 0;
    const strain = this.force / (maxForce < Infinity ? 2 * maxForce + strength : strength + spare);

    const pace = this.#pace;
    this.#pace = strain > STALLING_STRAIN
      ? Math.max(LEAST_PACE, pace / (1 + PACE_LOSS * seconds))
      : Math.min(
        this.overreach > 0 ? REEL_SPEED : FIRST_PACE,
        pace + Math.min(pace * PACE_GAIN, PACE_ACCELERATION) * seconds,
      );

    const following = clamp(Math.min(4 * (1 - strain), 1 - error / MOST_ERROR), 0, 1);
    const braked = Math.sqrt(2 * REEL_BRAKING * this.overreach);
    this.#reelSpeed = following * Math.min(this.#pace, braked, this.overreach / seconds);
    const stalled = clamp(Math.max(2 * strain - 1, 1 - 2 * this.#pace / FIRST_PACE), 0, 1);
    this.#reelSpeed += Math.min(this.#winchSpeed, 0) * stalled;

    // Only a lasting stall is a jam. A jolt passes, and new cargo is weighed on the next tick.
    if (!this.isReeling || this.#pace > JAMMED_PACE) return;

    // At most half of the excess stretch in a substep, or a stiff link would go slack and chatter.
    const excess = Math.max(0, this.#stretch) * Math.max(0, 1 - 1 / strain);
    this.#reelSpeed -= Math.min(YIELD_SPEED, excess / (2 * seconds));
  }
}
