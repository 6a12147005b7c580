export { carry, hostRoom, joinRoom, ropes, webrtc, ziplines } from "../../../mod.ts";
