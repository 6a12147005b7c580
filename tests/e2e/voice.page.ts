// Pawns on a floor, with voice and no drawing, and a way to measure what is heard.

import { hostRoom, joinRoom, pawns, webrtc } from "../../mod.ts";
import { ammoPhysics } from "../../physics/ammo/mod.ts";
import { spatialVoice, voice } from "../../voice/mod.ts";

const page = Object.assign(globalThis, { calls: [], warnings: [], spoke: new Set() });

/** Notes the connections that carry audio. */
globalThis.RTCPeerConnection = class extends RTCPeerConnection {
  setRemoteDescription(description) {
    if (description.sdp.includes("m=audio")) page.calls.push(this);
    return super.setRemoteDescription(description);
  }
};

page.enter = async (code, options) => {
  const physics = await ammoPhysics();
  const shape = { kind: "box", size: { x: 200, y: 1, z: 200 } };
  physics.addStatic({ shape, position: { x: 0, y: -0.5, z: 0 } });

  const setup = {
    game: "voice@1",
    physics,
    features: [pawns(), voice()],
    transport: webrtc({ server: location.origin, ...options }),
    logger: { warn: (message) => page.warnings.push(message), error: console.error },
  };
  const room = page.room = await (code ? joinRoom({ ...setup, code }) : hostRoom(setup));

  const position = { x: 0, y: 0, z: 0 };
  room.on("player-joined", (player) => room.isHost && room.pawns.spawn({ player, position }));
  room.voice.on("speaking", ({ player, speaking }) => speaking && page.spoke.add(player));
  requestAnimationFrame(function frame(now) {
    room.update(now);
    requestAnimationFrame(frame);
  });

  page.voices = spatialVoice(room, { near: 2, far: 30 });
  return { code: room.code, player: room.player };
};

/** On the host: puts a player's pawn on the X axis. */
page.put = (player, x) => page.room.pawns.teleport(page.room.pawns.of(player), { x, y: 0, z: 0 });

/**
 * The RMS, over the same seconds, of each ear's share of all voices, and of a player's stream as it
 * would sound from the same direction with no fading.
 */
page.measure = async (player, seconds = 1.5) => {
  const { context, output } = page.voices, stream = page.room.voice.stream(player);
  const ears = new ChannelSplitterNode(context, { numberOfOutputs: 2 });
  const source = stream ? context.createMediaStreamSource(stream) : new GainNode(context);
  const { pawns } = page.room, unfaded = new ChannelSplitterNode(context, { numberOfOutputs: 2 });
  const pawn = pawns.of(player),
    { x = 0, y = 0, z = 0 } = pawn === null ? {} : pawns.view(pawn).eye;
  const place = { positionX: x, positionY: y, positionZ: z, rolloffFactor: 0 };
  source.connect(new PannerNode(context, { panningModel: "HRTF", ...place })).connect(unfaded);
  output.connect(ears);

  // Each window is 0.7 s long, so a late timer misses no beep.
  const taps = [[unfaded, 0], [unfaded, 1], [ears, 0], [ears, 1]].map(([node, channel]) =>
    node.connect(new AnalyserNode(context, { fftSize: 32768 }), channel)
  );
  const samples = new Float32Array(32768), energy = [0, 0, 0, 0];
  let count = 0;
  for (const end = context.currentTime + seconds; context.currentTime < end; count++) {
    await new Promise((resolve) => setTimeout(resolve, 250));
    taps.forEach((tap, index) => {
      tap.getFloatTimeDomainData(samples);
      energy[index] += samples.reduce((sum, each) => sum + each * each, 0) / samples.length;
    });
  }
  output.disconnect(ears);
  source.disconnect();

  const [fullLeft, fullRight, left, right] = energy.map((sum) => Math.sqrt(sum / count));
  return { sent: Math.hypot(fullLeft, fullRight), left, right, heard: Math.hypot(left, right) };
};

page.reports = async (type) => {
  const open = page.calls.filter((call) => call.connectionState !== "closed");
  const all = await Promise.all(open.map((call) => call.getStats()));
  return all.flatMap((stats) => [...stats.values()]).filter((report) => report.type === type);
};
