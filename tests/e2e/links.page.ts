// A room with no features, and a count of the page's WebRTC connections.

import { hostRoom, joinRoom, webrtc } from "../../mod.ts";

const page = Object.assign(globalThis, { connections: [], statuses: [], warnings: [] });

/** While `page.isFirewalled`, a connection finds no address of its own. */
globalThis.RTCPeerConnection = class extends RTCPeerConnection {
  constructor(config) {
    super(page.isFirewalled ? { ...config, iceTransportPolicy: "relay" } : config);
    page.connections.push(this);
  }
};

page.enter = async (code) => {
  const logger = { warn: (message) => page.warnings.push(message), error: console.error };
  const setup = { game: "links@1", transport: webrtc({ server: location.origin }), logger };
  const room = page.room = await (code ? joinRoom({ ...setup, code }) : hostRoom(setup));

  room.on("status", (status) => page.statuses.push(status));
  setInterval(() => room.update(performance.now()), 16);
  return room.code;
};
