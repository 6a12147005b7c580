import { seededRandom } from "../../common/mod.ts";

/** Seeded choices. */
export class Dice {
  constructor(seed) {
    this.random = seededRandom(seed);
  }

  between(low, high) {
    return low + this.random() * (high - low);
  }

  /** Each doubling is as likely as any other. */
  scale(low, high) {
    return low * (high / low) ** this.random();
  }

  chance(share) {
    return this.random() < share;
  }

  /** Asked once a frame, it is true about once in so many seconds. */
  every(seconds) {
    return this.chance(1 / 60 / seconds);
  }

  pick(things) {
    const list = [...things];
    return list[Math.floor(this.random() * list.length)];
  }
}
