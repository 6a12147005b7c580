const SLACK = 0, TAUT = 1, SLIPPING = 2;

/** Guesses at which links are taut. At rest the first is right, and a jolt takes a few. */
const MOST_GUESSES = 24;
/** Guesses that may fail to lessen the wrong rows, before rows are changed one at a time. */
const PATIENCE = 3;
const FALLBACK_SWEEPS = 40;
/** In m/s. */
const TOLERANCE = 1e-7;

/**
 * Finds impulses `0 ≤ λ ≤ limit` with `Aλ = demand` on each row that is at neither bound: a box
 * complementarity problem, solved by block principal pivoting over a Cholesky factorisation.
 * Being direct, it does not care about mass ratios or the length of a chain, as iteration would.
 *
 * A is symmetric and positive definite. Row `i` is kept from column `first[i]` to the diagonal,
 * which the factor does not outgrow, so a chain costs time in proportion to its length.
 */
export class PullEquations {
  readonly demand: Float64Array;
  readonly limit: Float64Array;
  /** A guess before `solve`, and the answer after. */
  readonly impulse: Float64Array;

  readonly #first: readonly number[];
  /** Entry (i, j) is at `#row[i] + j`. */
  readonly #row: Int32Array;
  readonly #matrix: Float64Array;
  readonly #factor: Float64Array;
  readonly #state: Uint8Array;
  readonly #trial: Float64Array;
  readonly #shortfall: Float64Array;

  constructor(first: readonly number[]) {
    const count = first.length;
    this.#first = first;
    this.#row = new Int32Array(count);
    let entries = 0;
    for (let i = 0; i < count; i++) {
      this.#row[i] = entries - first[i];
      entries += i - first[i] + 1;
    }

    this.#matrix = new Float64Array(entries);
    this.#factor = new Float64Array(entries);
    this.#state = new Uint8Array(count);
    this.#trial = new Float64Array(count);
    this.#shortfall = new Float64Array(count);
    this.demand = new Float64Array(count);
    this.limit = new Float64Array(count);
    this.impulse = new Float64Array(count);
  }

  /** `column` runs from `first[row]` to `row`. */
  set(row: number, column: number, value: number): void {
    this.#matrix[this.#row[row] + column] = value;
  }

  solve(): void {
    const { impulse, limit } = this;
    const state = this.#state, count = state.length;
    for (let i = 0; i < count; i++) {
      state[i] = impulse[i] <= 0 ? SLACK : impulse[i] >= limit[i] ? SLIPPING : TAUT;
    }

    let fewest = Infinity, patience = PATIENCE;
    for (let guess = 0; guess < MOST_GUESSES; guess++) {
      this.#solveTautRows();

      let wrong = 0, last = 0;
      for (let i = 0; i < count; i++) {
        if (this.#betterState(i) === state[i]) continue;
        wrong++;
        last = i;
      }
      if (wrong === 0) return impulse.set(this.#trial);

      patience = wrong < fewest ? PATIENCE : patience - 1;
      fewest = Math.min(fewest, wrong);
      for (let i = patience >= 0 ? 0 : last; i <= last; i++) state[i] = this.#betterState(i);
    }
    this.#relax();
  }

  #betterState(i: number): number {
    const state = this.#state[i];
    if (state === SLACK) return this.#shortfall[i] > TOLERANCE ? TAUT : SLACK;
    if (state === SLIPPING) return this.#shortfall[i] < -TOLERANCE ? TAUT : SLIPPING;
    return this.#trial[i] < 0 ? SLACK : this.#trial[i] > this.limit[i] ? SLIPPING : TAUT;
  }

  /** Fills `#trial` and `#shortfall`, with the other rows held at their bounds. */
  #solveTautRows(): void {
    const first = this.#first, row = this.#row, matrix = this.#matrix, factor = this.#factor;
    const state = this.#state, trial = this.#trial, rest = this.#shortfall, count = state.length;

    for (let i = 0; i < count; i++) trial[i] = state[i] === SLIPPING ? this.limit[i] : 0;
    this.#findShortfall(trial);

    for (let i = 0; i < count; i++) {
      if (state[i] !== TAUT) continue;
      const at = row[i];
      let diagonal = matrix[at + i];
      for (let j = first[i]; j < i; j++) {
        let entry = 0;
        if (state[j] === TAUT) {
          entry = matrix[at + j];
          for (let k = Math.max(first[i], first[j]); k < j; k++) {
            entry -= factor[at + k] * factor[row[j] + k];
          }
          entry /= factor[row[j] + j];
        }
        factor[at + j] = entry;
        diagonal -= entry * entry;
        rest[i] -= entry * rest[j];
      }
      factor[at + i] = Math.sqrt(Math.max(diagonal, matrix[at + i] * 1e-12));
      rest[i] /= factor[at + i];
    }

    for (let i = count - 1; i >= 0; i--) {
      if (state[i] !== TAUT) continue;
      trial[i] = rest[i] / factor[row[i] + i];
      for (let j = first[i]; j < i; j++) rest[j] -= factor[row[i] + j] * trial[i];
    }
    this.#findShortfall(trial);
  }

  /** `#shortfall = demand − A · impulses`. */
  #findShortfall(impulses: Float64Array): void {
    const matrix = this.#matrix, shortfall = this.#shortfall;
    shortfall.set(this.demand);
    for (let i = 0; i < shortfall.length; i++) {
      const at = this.#row[i];
      shortfall[i] -= matrix[at + i] * impulses[i];
      for (let j = this.#first[i]; j < i; j++) {
        shortfall[i] -= matrix[at + j] * impulses[j];
        shortfall[j] -= matrix[at + j] * impulses[i];
      }
    }
  }

  /** Projected Gauss–Seidel from nothing: inexact, but no sweep can make things worse. */
  #relax(): void {
    const { impulse, limit } = this;
    const first = this.#first, row = this.#row, matrix = this.#matrix, rest = this.#shortfall;
    impulse.fill(0);

    for (let sweep = 0; sweep < FALLBACK_SWEEPS; sweep++) {
      rest.set(this.demand);
      for (let i = 0; i < rest.length; i++) {
        for (let j = first[i]; j < i; j++) rest[j] -= matrix[row[i] + j] * impulse[i];
      }
      for (let i = 0; i < rest.length; i++) {
        for (let j = first[i]; j < i; j++) rest[i] -= matrix[row[i] + j] * impulse[j];
        impulse[i] = Math.min(limit[i], Math.max(0, rest[i] / matrix[row[i] + i]));
      }
    }
  }
}
