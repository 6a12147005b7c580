// How the benchmarks sum up their samples.

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

/** Of an even count, halfway between the middle two. */
export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b), middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** The sample that lies a `share` of the way up, rounding down. */
export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
}

/** Compared round by round, so that both saw the same load on the machine. */
export function ratio(over: readonly number[], under: readonly number[]): number {
  return median(over.map((time, round) => time / under[round]));
}
