// One job: its clock, and its pay.

import { field, type Id, type Net, TICK_RATE, type Values } from "ropekit";
import type { Item } from "./inventory.ts";

/** In seconds. */
export const TIME_LIMIT = 300;

/** In dollars, for each second that is left when the house is empty. */
const BONUS_RATE = 3;

const ONLY_ROW = 0 as Id;

const count = field.integer({ min: 0, max: 2 ** 31 - 1 });

const ROW = {
  /** Counted from 1 for each crew. */
  number: count,
  /** The tick on which the clock started. */
  since: field.nullable(count),
  outcome: field.nullable(field.object({ goods: count, bonus: count, secondsLeft: count })),
};

export type Job = Values<typeof ROW>;

/** The worth of what is in the van. */
export function goodsOf(items: readonly Item[]): number {
  return items.reduce((sum, { isLoaded, value }) => isLoaded ? sum + value : sum, 0);
}

export function keepJob(net: Net, pay: (dollars: number) => void) {
  const table = net.table("job", { row: ROW, limit: 1 });
  const current = () => table.get(ONLY_ROW);

  function secondsLeft(): number {
    const { since = null, outcome } = current() ?? {};
    if (outcome) return outcome.secondsLeft;
    const spent = since === null ? 0 : Math.max(0, net.tick - since) / TICK_RATE;
    return Math.max(0, Math.ceil(TIME_LIMIT - spent));
  }

  return {
    current,
    secondsLeft,

    /** On the host, as are all that follow. */
    open(): void {
      table.set(ONLY_ROW, { number: (current()?.number ?? 0) + 1, since: null, outcome: null });
    },

    startClock(): void {
      if (current()!.since === null) table.update(ONLY_ROW, { since: net.tick });
    },

    endIfDue(items: readonly Item[]): void {
      const isCleared = items.every(({ isLoaded, body }) => isLoaded || body === null);
      const left = secondsLeft(), goods = goodsOf(items);
      if (!isCleared && left > 0) return;

      // Smashing things clears the house too, so the bonus is never more than the goods.
      const bonus = Math.min(left * BONUS_RATE, goods);
      table.update(ONLY_ROW, { outcome: { goods, bonus, secondsLeft: left } });
      pay(goods + bonus);
    },
  };
}
