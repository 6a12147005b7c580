// Each measurement takes its length in seconds, so that tests can repeat it over a shorter run.

import { at } from "../../scene.ts";
import { mean } from "../statistics.ts";
import { CRATE, emptyYard, furnish, layOut, LINK, yard } from "../yard.ts";
import { accuracy, bodyPositions, ropePoints } from "./accuracy.ts";
import { colyseus } from "./colyseus.ts";
import { clientsOf, meter } from "./meter.ts";

/** 3 Mbit/s, in bytes a second, less the 90 header bytes of each packet to 31 clients. */
const HOME_UPLINK = 3e6 / 8 - 31 * 20 * 90;

export async function inTheYard(seed, seconds) {
  using game = await yard({ seed });
  const { host, kicked } = game, [watcher] = clientsOf(game);
  const ropes = accuracy(host, watcher, ropePoints(kicked.ropes));
  const bodies = accuracy(host, watcher, bodyPositions(kicked.crates));

  const rates = meter(game, seconds, () => {
    ropes.watch();
    bodies.watch();
  });
  return {
    downBytesPerSecond: rates.down,
    upBytesPerSecond: rates.up,
    downWireBytesPerSecond: rates.downWire,
    upWireBytesPerSecond: rates.upWire,
    ropeErrorCm: ropes.centimetres(),
    bodyErrorCm: bodies.centimetres(),
    standbyBytesPerSecond: rates.standbyDown - rates.down,
    joinBytes: game.peerOf(await game.join()).received.reliable.bytes,
  };
}

export async function besideColyseus(seed, seconds) {
  using game = await yard({ seed, withRopes: false });
  const peer = colyseus(game.host), { down } = meter(game, seconds, peer.watch);
  return {
    savingOverColyseus: peer.bytes / seconds / down,
    colyseusBytesPerSecond: peer.bytes / seconds,
    ropelessBytesPerSecond: down,
  };
}

export async function inACrowd(seed, seconds) {
  using game = await yard({ seed, players: 32, hostPeer: { uplink: HOME_UPLINK }, warmUp: 2 });
  const corrections = () => mean(game.clients.map(({ pawns }) => pawns.stats().corrections));
  const before = corrections();

  // The first third is for the rates to settle after the joins.
  const bodies = accuracy(game.host, clientsOf(game)[0], bodyPositions(game.kicked.crates));
  game.play(seconds / 3);
  game.play(2 * seconds / 3, bodies.watch);
  return {
    crowdCorrectionsPerMinute: (corrections() - before) * 60 / seconds,
    crowdBodyErrorCm: bodies.centimetres(),
  };
}

/** The yard's ropes are hung so low that half of each lies on the floor, among boxes. */
export async function whileTouching(seed, seconds) {
  using game = await yard({ seed, isRopeLow: true });
  const ropes = accuracy(game.host, clientsOf(game)[0], ropePoints(game.kicked.ropes));
  const { down } = meter(game, seconds, ropes.watch);
  return { touchingRopeErrorCm: ropes.centimetres(), touchingDownBytesPerSecond: down };
}

/**
 * What things add is the difference between two runs that are otherwise the same. The link loses
 * nothing, since their spawning would change which packets are lost.
 */
export async function whileIdle(seed, seconds) {
  async function rateAfter(prepare) {
    using game = await emptyYard({ seed, players: 5, link: { ...LINK, loss: 0 } });
    prepare(game.host, clientsOf(game)[0].pawns.own);
    game.play(5);
    return meter(game, seconds).down;
  }

  const bare = await rateAfter(() => {});
  const holding = await rateAfter(({ carry }, pawn) => {
    carry.host.grab(pawn, carry.spawn({ ...CRATE, position: at(0, 0.4, 30) }));
  });
  // Well within range, but where no straying player can wake them.
  const aside = (things) =>
    things.map(({ position }) => ({ position: { ...position, z: position.z + 60 } }));
  const { crates, ropes } = layOut();
  const asleep = await rateAfter((host) =>
    furnish(host, { crates: aside(crates), ropes: aside(ropes) })
  );
  return { heldBytesPerSecond: holding - bare, asleepBytesPerSecond: asleep - bare };
}

/** The larger of the holder's transaction, which has the request's result, and a watcher's. */
export async function grabAndDrop(seed) {
  using game = await emptyYard({ seed, players: 5 });
  furnish(game.host, layOut());
  const [holder] = clientsOf(game), { position } = holder.pawns.view(holder.pawns.own);
  const crate = game.host.carry.spawn({
    ...CRATE,
    position: at(position.x, 0.4, position.z - 1.2),
  });
  game.run(5);

  const sizes = () =>
    game.host.stats().clients.filter(({ standby }) => !standby).map((link) =>
      link.transactionBytes
    );
  function sizeOf(request, holds) {
    const before = sizes();
    request();
    for (let left = 60; game.host.carry.heldBy(holder.pawns.own) !== holds; left--) {
      if (left === 0) throw new Error("The host did not accept the request.");
      game.run(1 / 60);
    }
    return Math.max(...sizes().map((size, index) => size - before[index]));
  }

  const grabBytes = sizeOf(() => holder.carry.grab(crate), crate);
  game.play(2);
  return { grabBytes, dropBytes: sizeOf(() => holder.carry.drop(), null) };
}
