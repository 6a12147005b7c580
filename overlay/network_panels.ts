// The panels about the network.

import type { RoomStats } from "../net/mod.ts";
import { linksOf, type Peer, worst } from "./link_history.ts";
import type { Monitor } from "./monitor.ts";
import { byteRate, limited, milliseconds, type Panel, percent, row, toneOf } from "./panel.ts";
import type { Series } from "./series.ts";

const ROUTES = { direct: "direct", turn: "relayed (TURN)", relay: "relayed (server)" };

/** On the host, each figure is that of its worst link, and the bytes are those of all links. */
export function linkPanel(monitor: Monitor, stats: RoomStats): Panel {
  const { room, links: history, settings, second } = monitor, links = linksOf(stats);
  const note = `${room.isHost ? "host" : "client"}, ${room.status}, tick ${room.tick}`;
  const panel = { title: "Link", side: "right", note } as const;
  if (links.size === 0) return { ...panel, rows: [row("route", "no link")] };

  const figure = (
    label: string,
    name: "roundTrip" | "jitter" | "loss",
    format: (value: number) => string,
    poor: number,
  ) => ({
    ...row(label, format(worst(links, name))),
    tone: toneOf(worst(links, name), poor, 2.5 * poor),
    graph: { values: history[name].values, scale: poor },
  });
  const rate = (label: string, series: Series) => ({
    ...row(label, byteRate(series.mean(second))),
    graph: { values: series.values, scale: 500 },
  });

  const routes = new Set([...links.values()].map(({ route }) => ROUTES[route]));
  const features = [...history.byFeature]
    .filter(([, { values }]) => values.some((value) => value > 0))
    .map(([feature, series]) => rate(`· ${feature}`, series));
  const [up, down] = [rate("sent", history.sent), rate("received", history.received)];

  return {
    ...panel,
    rows: [
      row("route", [...routes].join(", ")),
      ...room.isHost ? [] : [row("shown behind", milliseconds(stats.delay))],
      figure("round trip", "roundTrip", milliseconds, 0.12),
      figure("jitter", "jitter", milliseconds, 0.025),
      figure("loss", "loss", percent, 0.03),
      // Features' shares are of what the host sends, so they follow that row.
      ...room.isHost ? [down, up] : [up, down],
      ...limited(features, settings.maxRows),
    ],
  };
}

export function clientsPanel(monitor: Monitor, { clients }: RoomStats): Panel {
  const players = monitor.room.players.list().filter(({ isHost }) => !isHost);
  const rows = players.map((player) => {
    const link = clients.find((client) => client.player === player.id);
    const status = link?.standby && player.status === "connected" ? "standby" : player.status;
    const figures = link ? [milliseconds(link.roundTrip), percent(link.loss)] : ["", ""];
    const tone = ({ connected: undefined, stalled: "poor", lost: "bad" } as const)[player.status];
    return { ...row(monitor.settings.nameOf(player), status, ...figures), tone };
  });

  return {
    title: "Clients",
    side: "right",
    note: String(players.length),
    columns: ["player", "status", "trip", "loss"],
    rows: limited(rows, monitor.settings.maxRows),
  };
}

export function connectionsPanel(monitor: Monitor, stats: RoomStats): Panel {
  const { room, links: history, settings, second } = monitor;
  const playerAt = (peer: Peer) =>
    room.players.list().find(({ id, isHost }) => peer === "host" ? isHost : id === peer);

  const rows = [...linksOf(stats)].map(([peer, link]) => {
    const player = playerAt(peer);
    return row(
      player ? settings.nameOf(player) : peer,
      link.route,
      milliseconds(link.jitter),
      byteRate(history.sentTo.get(peer)?.mean(second) ?? 0),
      byteRate(history.receivedFrom.get(peer)?.mean(second) ?? 0),
      link.malformed,
    );
  });
  return {
    title: "Connections",
    side: "right",
    columns: ["to", "route", "jitter", "sent", "received", "bad"],
    rows: limited(rows, settings.maxRows),
  };
}
