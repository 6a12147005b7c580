import type { Tally } from "../rules/tally.ts";

export const dollars = (amount: number): string => `$${amount.toLocaleString("en-US")}`;

export const clock = (seconds: number): string =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

export const describeTally = ({ jobs, earned }: Pick<Tally, "jobs" | "earned">): string =>
  `${dollars(earned)} in ${jobs} ${jobs === 1 ? "job" : "jobs"}`;
