import { ammoPhysics } from "../../physics/ammo/mod.ts";
import { addBody, box, positionOf, terrain } from "./scene.ts";

const world = await ammoPhysics();
world.addStatic({ shape: terrain(4, 1) });
const crate = addBody(world, box(1), { x: 0, y: 2, z: 0 });
for (let step = 0; step < 120; step++) world.engine.step(1 / 60);

document.body.textContent = `Rests at ${positionOf(world, crate).y.toFixed(2)}`;
