// On the host: tells every peer which edges a rope goes round. It goes in the transactions, so that
// a joiner and a new host have it however far away they are.

import { areSameEdges } from "../path/bend.ts";
import { isTaut } from "../path/guides.ts";
import type { Strand } from "../simulation/strand.ts";
import { moversOf, type RopeState } from "../state.ts";

/** The fewest ticks between two tellings: of new edges under a pull, and of anything else. */
const URGENT_PERIOD = 3, USUAL_PERIOD = 20;
/** In m: a bend that has slid further is told again. Peers slide it too, but friction has a memory. */
const NOTABLE_SLIDE = 0.1;

export class PathPublisher {
  readonly #toldAt = new WeakMap<Strand, number>();

  constructor(private readonly state: RopeState) {
    state.rows.mirror((rope, row) => {
      if (!row && state.net.isHost) state.paths.remove(rope);
    });
  }

  /** Whether a rope's bends are told while it is slack: it has something to bear once it is not. */
  tellsSlack({ row }: Strand): boolean {
    return moversOf(row).length > 0;
  }

  publish(strand: Strand, atOnce = false): void {
    const { paths, net: { tick } } = this.state, { id, path } = strand, told = paths.get(id)?.bends;
    if (!told && !path?.hasBends) return;

    const length = this.state.lengthOf(id);
    const isPulled = path?.sections.some((section) => isTaut(section, length));
    const bends = path?.hasBends && (isPulled || told || this.tellsSlack(strand))
      ? path.legs.map(({ bends }) => bends)
      : undefined;
    if (!bends && !told) return;

    const isAlike = bends && told?.length === bends.length &&
      bends.every((leg, index) => areSameEdges(leg, told[index]));
    const hasSlid = isAlike &&
      bends.some((leg, index) =>
        leg.some(({ along }, bend) => Math.abs(along - told[index][bend].along) > NOTABLE_SLIDE)
      );
    if (isAlike && !hasSlid) return;

    const period = isPulled && !isAlike ? URGENT_PERIOD : USUAL_PERIOD;
    if (path && !atOnce && tick - (this.#toldAt.get(strand) ?? -Infinity) < period) return;
    this.#toldAt.set(strand, tick);
    if (bends && (isPulled || this.tellsSlack(strand))) paths.set(id, { bends });
    else paths.remove(id);
  }
}
