// A feature of a game's own: a scoreboard. The host awards points, and players may give theirs away.
// It has no code for late join, reconnection or a change of host: its state is in a table.

import { defineFeature, field, type PlayerId } from "ropekit";

const points = field.integer({ min: 0, max: 1_000_000 });

/** List it in `features`, and the room has `room.scoreboard`. */
export const scoreboard = defineFeature({
  name: "scoreboard",
  version: 1,

  setup(net) {
    // A table: lasting facts, which the host writes and every peer reads.
    const scores = net.table("scores", { key: field.id<PlayerId>(), row: { points } });
    const pointsOf = (player: PlayerId) => scores.get(player)?.points ?? 0;
    const add = (player: PlayerId, change: number) =>
      scores.set(player, { points: Math.min(pointsOf(player) + change, 1_000_000) });

    // An event: something that happens. Those who join later do not hear it.
    const scored = net.event("scored", { player: field.id<PlayerId>(), points });

    // A request: the only way for a player to change anything.
    const give = net.request("give-points", {
      args: { to: field.id<PlayerId>(), points },
      reasons: ["no-such-player", "too-few-points"],
      check({ player }, { to, points }) {
        if (to === player || !net.players.get(to)) return "no-such-player";
        if (points > pointsOf(player)) return "too-few-points";
      },
      effect({ player }, { to, points }) {
        add(player, -points);
        add(to, points);
        scored.emit({ player: to, points });
      },
    });

    // A hook: a player who has only lost the link keeps their score.
    net.hook("player-lost", (player, gone) => gone && scores.remove(player));

    return {
      /** Everyone in the room, best first. */
      ranking: () =>
        net.players.list()
          .map(({ id }) => ({ player: id, points: pointsOf(id) }))
          .sort((a, b) => b.points - a.points),

      /** Asks to give some of this player's points to another. */
      give: (to: PlayerId, points: number) => give.send({ to, points }),

      /** Calls `listener` whenever someone gains points. */
      onScored: scored.on.bind(scored),

      /** On the host: awards points. */
      award(player: PlayerId, amount: number): void {
        net.requireHost("scoreboard.award()");
        add(player, points.accept(amount, "scoreboard.award(amount)"));
        scored.emit({ player, points: amount });
      },
    };
  },
});
