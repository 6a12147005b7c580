// The working builds that players show to each other.

import type { PlayerId } from "../common/mod.ts";
import { type Field, field, type Net, type Table } from "../net/mod.ts";
import type { Build } from "./api.ts";
import { BUILD_REASONS, buildField, checkBuild } from "./builds.ts";
import { ticksUntil } from "./graph.ts";
import type { GearSettings } from "./settings.ts";

/** The least ticks between two sendings. It leaves half of a player's usual requests for other things. */
const INTERVAL = ticksUntil(0.25);

/** Ticks after which a build that the host still does not show is sent again. */
const PATIENCE = ticksUntil(2);

/** A working build, as its present state. */
export interface Draft {
  build: Build;
}

/**
 * A player's machine compares what it wants shown with its row, and asks while they differ. So edits
 * are merged, the last one always arrives, and one that a change of host lost is made again.
 */
export class ShownDrafts {
  readonly rows: Table<PlayerId, { readonly build: Build }>;
  /** The one that this player wants shown. */
  own: Draft | null = null;

  readonly #net: Net;
  readonly #field: Field<Build | null>;
  readonly #request: { send(args: { build: Build | null }): void };
  #sent: Build | null = null;
  #ticksSinceSent = PATIENCE;

  constructor(net: Net, settings: GearSettings) {
    this.#net = net;
    this.#field = field.nullable(buildField());
    this.rows = net.table("drafts", { row: { build: buildField() }, limit: 1000, transient: true });
    this.#request = net.request("show-draft", {
      args: { build: this.#field },
      reasons: BUILD_REASONS,
      check: (_, { build }) => build ? checkBuild(settings, build)?.reason : undefined,
      effect: ({ player }, { build }) =>
        build ? this.rows.set(player, { build }) : this.rows.remove(player),
    });

    net.step("finish", {
      client: () => this.#send(),
      host: () => {
        for (const player of this.rows.ids()) {
          if (!net.players.get(player)) this.rows.remove(player);
        }
        this.#send();
      },
    });
  }

  #send(): void {
    const { player } = this.#net, build = this.own?.build ?? null;
    if (player === null || ++this.#ticksSinceSent < INTERVAL) return;
    if (this.#field.equal(build, this.rows.get(player)?.build ?? null)) return;
    if (this.#ticksSinceSent < PATIENCE && this.#field.equal(build, this.#sent)) return;

    this.#request.send({ build });
    this.#sent = build;
    this.#ticksSinceSent = 0;
  }
}
