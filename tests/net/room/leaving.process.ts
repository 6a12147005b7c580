// A host and a bot play over real links, on their own clocks. The host leaves, and then the bot.

import { hostRoom, joinRoom, webrtc } from "../../../mod.ts";
import { board } from "./lobby.ts";

const [server, bindAddress] = Deno.args;
const setup = () => ({
  game: "lobby@1",
  features: [board()],
  transport: webrtc({ server, bindAddress }),
});

const host = await hostRoom({ ...setup(), play: false });
const bot = await joinRoom({ ...setup(), code: host.code });
for (const room of [host, bot]) room.update(performance.now());

await bot.board.score.send({ points: 7 }).result;
const { route } = bot.stats().link;
host.close();

await new Promise((resolve) => bot.on("host-changed", resolve));
console.log(route, bot.isHost, bot.board.scores.get(bot.player).points);
bot.close();
