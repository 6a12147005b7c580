// The crew's books: who they are, and what they have earned over all of their jobs.

import { field, type Id, type Net, type Values } from "ropekit";

/** As long as a listing's name may be. */
export const MAX_CREW_NAME = 64;

const ONLY_ROW = 0 as Id;

const count = field.integer({ min: 0, max: 2 ** 31 - 1 });

const ROW = {
  /** Tells one crew's saves from another's, whoever hosts and in whichever room. */
  id: field.text(32),
  name: field.text(MAX_CREW_NAME),
  jobs: count,
  /** In dollars. */
  earned: count,
  best: count,
};

export type Tally = Values<typeof ROW>;

const BLANK: Tally = { id: "", name: "", jobs: 0, earned: 0, best: 0 };

export function keepTally(net: Net) {
  const table = net.table("tally", { row: ROW, limit: 1 });
  const current = () => table.get(ONLY_ROW) ?? BLANK;

  return {
    current,

    /** On the host, as is the next. */
    found({ id, name }: Pick<Tally, "id" | "name">): void {
      table.set(ONLY_ROW, { ...BLANK, id, name });
    },

    add(pay: number): void {
      const { jobs, earned, best, ...crew } = current();
      const sums = { jobs: jobs + 1, earned: earned + pay, best: Math.max(best, pay) };
      table.set(ONLY_ROW, { ...crew, ...sums });
    },
  };
}
