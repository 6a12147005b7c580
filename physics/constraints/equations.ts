import { clamp } from "../../common/mod.ts";
import type { Row } from "./row.ts";

/**
 * The steps of a row's staircase, as its impulse rises. On the even ones the impulse is known, and
 * on the odd ones the shortfall. A row with no motor has neither `RUNNING` nor `STALLED`.
 */
const LEAST = 0, RUNNING = 1, STALLED = 2, HELD = 3, MOST = 4;

/** Guesses at each row's step. At rest the first is right, and a jolt takes a few. */
const MOST_GUESSES = 32;
/** Guesses that may fail to lessen the wrong rows, before rows are changed one at a time. */
const PATIENCE = 3;
const FALLBACK_SWEEPS = 40;
/** In m/s. */
const TOLERANCE = 1e-7;
/** In 1/kg or 1/(kg·m²): far less than the heaviest body has. */
const IMMOVABLE = 1e-14;

/**
 * Finds the impulses that meet an island's rows: a complementarity problem, solved by block
 * principal pivoting over a Cholesky factorisation of A = J·M⁻¹·Jᵀ + softness. Being direct, it does
 * not care about mass ratios or the length of a chain, as iteration would.
 *
 * Row `i` is kept from column `first[i]` to the diagonal, which the factor does not outgrow, so a
 * chain costs time in proportion to its length.
 */
export class Equations {
  readonly #rows: readonly Row[];
  readonly #first: readonly number[];
  /** Entry (i, j) is at `#start[i] + j`. */
  readonly #start: Int32Array;
  readonly #matrix: Float64Array;
  readonly #factor: Float64Array;
  readonly #state: Uint8Array;
  readonly #trial: Float64Array;
  readonly #shortfall: Float64Array;

  constructor(rows: readonly Row[], first: readonly number[]) {
    const count = first.length;
    this.#rows = rows;
    this.#first = first;
    this.#start = new Int32Array(count);
    let entries = 0;
    for (let i = 0; i < count; i++) {
      this.#start[i] = entries - first[i];
      entries += i - first[i] + 1;
    }

    this.#matrix = new Float64Array(entries);
    this.#factor = new Float64Array(entries);
    this.#state = new Uint8Array(count);
    this.#trial = new Float64Array(count);
    this.#shortfall = new Float64Array(count);
  }

  /** Fills the matrix, once the rows are formed. */
  assemble(): void {
    const rows = this.#rows, matrix = this.#matrix;
    for (let i = 0; i < rows.length; i++) {
      const at = this.#start[i];
      for (let j = this.#first[i]; j <= i; j++) matrix[at + j] = rows[i].coupling(rows[j]);
      // Where locked axes leave a row nothing to move, no force could meet its demand.
      if (matrix[at + i] < IMMOVABLE) rows[i].demand = 0;
      matrix[at + i] += rows[i].softness;
    }
  }

  /** Writes each row's `impulse` and `shortfall`. */
  solve(): void {
    if (!this.#pivot()) this.#relax();
    this.#rows.forEach((row, i) => {
      row.impulse = this.#trial[i];
      row.shortfall = this.#shortfall[i];
    });
  }

  /** Says whether it found the answer. */
  #pivot(): boolean {
    const state = this.#state, count = state.length;
    for (let i = 0; i < count; i++) state[i] = stepAt(this.#rows[i]);

    let fewest = Infinity, patience = PATIENCE;
    for (let guess = 0; guess < MOST_GUESSES; guess++) {
      this.#solveFreeRows();

      let wrong = 0, last = 0;
      for (let i = 0; i < count; i++) {
        if (this.#betterStep(i) === state[i]) continue;
        wrong++;
        last = i;
      }
      if (wrong === 0) return true;

      patience = wrong < fewest ? PATIENCE : patience - 1;
      fewest = Math.min(fewest, wrong);
      for (let i = patience >= 0 ? 0 : last; i <= last; i++) state[i] = this.#betterStep(i);
    }
    return false;
  }

  #betterStep(i: number): number {
    const { least, most, speed, stall } = this.#rows[i], hasMotor = speed > 0;
    const impulse = this.#trial[i], shortfall = this.#shortfall[i];

    switch (this.#state[i]) {
      case LEAST:
        if (shortfall + speed <= TOLERANCE || least === most) return LEAST;
        return hasMotor ? RUNNING : HELD;
      case RUNNING:
        return impulse < least ? LEAST : impulse > stall ? STALLED : RUNNING;
      case STALLED:
        return shortfall > TOLERANCE ? HELD : shortfall + speed < -TOLERANCE ? RUNNING : STALLED;
      case HELD:
        if (impulse > most) return MOST;
        return impulse >= (hasMotor ? stall : least) ? HELD : hasMotor ? STALLED : LEAST;
      default:
        return shortfall < -TOLERANCE ? HELD : MOST;
    }
  }

  /** Fills `#trial` and `#shortfall`, with the rows whose impulses are known held at those. */
  #solveFreeRows(): void {
    const first = this.#first, row = this.#start, matrix = this.#matrix, factor = this.#factor;
    const state = this.#state, trial = this.#trial, rest = this.#shortfall, count = state.length;

    let isAnyKnown = false;
    for (let i = 0; i < count; i++) {
      const { least, stall, most, demand } = this.#rows[i], step = state[i];
      trial[i] = step === LEAST ? least : step === STALLED ? stall : step === MOST ? most : 0;
      rest[i] = demand;
      isAnyKnown ||= trial[i] !== 0;
    }
    if (isAnyKnown) this.#findShortfall();

    for (let i = 0; i < count; i++) {
      if (!isFree(state[i])) continue;
      if (state[i] === RUNNING) rest[i] += this.#rows[i].speed;
      const at = row[i];
      let diagonal = matrix[at + i];
      for (let j = first[i]; j < i; j++) {
        let entry = 0;
        if (isFree(state[j])) {
          entry = matrix[at + j];
          const above = row[j];
          for (let k = Math.max(first[i], first[j]); k < j; k++) {
            entry -= factor[at + k] * factor[above + k];
          }
          entry /= factor[above + j];
        }
        factor[at + j] = entry;
        diagonal -= entry * entry;
        rest[i] -= entry * rest[j];
      }
      factor[at + i] = Math.sqrt(Math.max(diagonal, matrix[at + i] * 1e-12));
      rest[i] /= factor[at + i];
    }

    for (let i = count - 1; i >= 0; i--) {
      if (!isFree(state[i])) continue;
      trial[i] = rest[i] / factor[row[i] + i];
      for (let j = first[i]; j < i; j++) rest[j] -= factor[row[i] + j] * trial[i];
    }
    this.#findShortfall();
  }

  /** `#shortfall = demand − A · #trial`. */
  #findShortfall(): void {
    const matrix = this.#matrix, shortfall = this.#shortfall, trial = this.#trial;
    for (let i = 0; i < shortfall.length; i++) {
      const at = this.#start[i];
      shortfall[i] = this.#rows[i].demand - matrix[at + i] * trial[i];
      for (let j = this.#first[i]; j < i; j++) {
        shortfall[i] -= matrix[at + j] * trial[j];
        shortfall[j] -= matrix[at + j] * trial[i];
      }
    }
  }

  /** Projected Gauss–Seidel from nothing: inexact, but no sweep can make things worse. */
  #relax(): void {
    const first = this.#first, row = this.#start, matrix = this.#matrix, rows = this.#rows;
    const trial = this.#trial.fill(0), rest = this.#shortfall;

    for (let sweep = 0; sweep < FALLBACK_SWEEPS; sweep++) {
      for (let i = 0; i < rest.length; i++) {
        rest[i] = rows[i].demand;
        for (let j = first[i]; j < i; j++) rest[j] -= matrix[row[i] + j] * trial[i];
      }
      for (let i = 0; i < rest.length; i++) {
        const { least, most, speed, stall } = rows[i], diagonal = matrix[row[i] + i];
        for (let j = first[i]; j < i; j++) rest[i] -= matrix[row[i] + j] * trial[j];
        const held = rest[i] / diagonal;
        trial[i] = clamp(clamp(stall, held, held + speed / diagonal), least, most);
      }
    }
    this.#findShortfall();

    // What it has left unmet is its own error, and no rope's slipping.
    rows.forEach(({ most }, i) => trial[i] < most && (rest[i] = Math.min(rest[i], 0)));
  }
}

function isFree(step: number): boolean {
  return step === RUNNING || step === HELD;
}

/** The step that a row's present impulse is on. */
function stepAt({ impulse, least, most, speed, stall }: Row): number {
  if (impulse <= least) return LEAST;
  if (speed > 0 && impulse <= stall) return impulse < stall ? RUNNING : STALLED;
  return impulse < most ? HELD : MOST;
}
