import { mean } from "../statistics.ts";

/** What IP, UDP, DTLS and SCTP add to a packet. */
const HEADER_BYTES = 90;

/** The clients that are sent only what a player needs, or with `standby`, the others. */
export function clientsOf(game, standby = false) {
  const links = game.host.stats().clients;
  return game.clients.filter((room) =>
    links.find(({ player }) => player === room.player).standby === standby
  );
}

/** Plays for a while, and returns each client's mean bytes a second, as handed to the transport. */
export function meter(game, seconds, eachFrame) {
  function read(room) {
    const link = game.host.stats().clients.find(({ player }) => player === room.player);
    const { sent: { reliable, unreliable }, received } = game.peerOf(room);
    const up = reliable.bytes + unreliable.bytes;
    // Lost packets had headers too, and the host sends one every third tick.
    const packetsDown = game.host.tick / 3 + received.reliable.packets;
    return {
      down: link.bytesSent,
      up,
      downWire: link.bytesSent + HEADER_BYTES * packetsDown,
      upWire: up + HEADER_BYTES * (reliable.packets + unreliable.packets),
    };
  }

  const before = new Map(game.clients.map((room) => [room, read(room)]));
  game.play(seconds, eachFrame);

  const rate = (key, rooms = clientsOf(game)) =>
    mean(rooms.map((room) => (read(room)[key] - before.get(room)[key]) / seconds));
  return {
    down: rate("down"),
    up: rate("up"),
    downWire: rate("downWire"),
    upWire: rate("upWire"),
    standbyDown: rate("down", clientsOf(game, true)),
  };
}
