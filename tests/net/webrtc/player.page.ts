import { webrtc } from "../../../net/webrtc/mod.ts";
import { Player } from "./player.ts";

Object.assign(globalThis, { player: new Player(), transport: webrtc({ server: "/" }) });
