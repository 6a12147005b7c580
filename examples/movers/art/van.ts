import { CREAM, GOLD, IRON, PLANK, RED, STEEL, TIMBER } from "../../shared/scene/palette.ts";
import type { Sculpture } from "../../shared/scene/sculpture.ts";
import { CAB, VAN, VAN_PANELS } from "../level/plan.ts";
import { fill } from "./house.ts";

const TYRE = 0x2c2833, GLASS = 0x4a6f9c;

export function sculptVan(van: Sculpture): void {
  const { width, rear, front, floor, roof, ramp } = VAN, length = front - rear;
  const middle = (rear + front) / 2, nose = CAB.centre.z + CAB.size.z / 2;
  for (const panel of VAN_PANELS) fill(van, CREAM, panel);

  van.within({ at: [VAN.x, 0, 0] }, () => {
    van.box(IRON, [width + 0.2, 0.24, length], [0, floor - 0.13, middle])
      .box(RED, [CAB.size.x, 1.25, CAB.size.z], [0, 0.9, CAB.centre.z])
      .box(RED, [CAB.size.x - 0.1, 1.1, 1.5], [0, 2.05, front + 0.85])
      .box(GLASS, [CAB.size.x - 0.4, 0.75, 1.54], [0, 2, front + 0.85])
      .box(GLASS, [CAB.size.x - 0.06, 0.75, 1.05], [0, 2, front + 0.9])
      .box(IRON, [1.3, 0.5, 0.06], [0, 1, nose])
      .box(STEEL, [width, 0.22, 0.25], [0, 0.45, nose])
      .box(RED, [width + 0.3, 0.3, 0.14], [0, roof, rear]);

    for (let board = 0; board < 8; board++) {
      const x = (board - 3.5) * width / 8;
      van.box(board % 2 ? PLANK : 0xc9965c, [width / 8, 0.02, length], [x, floor - 0.005, middle]);
    }
    van.within(
      { at: [0, floor / 2, rear - ramp / 2], turn: [-Math.atan2(floor, ramp), 0, 0] },
      () => {
        const slope = Math.hypot(floor, ramp);
        van.box(0xaab2c0, [width, 0.06, slope], [0, -0.03, 0]);
        for (let rib = -3; rib <= 3; rib++) {
          van.box(STEEL, [width - 0.4, 0.02, 0.06], [0, 0, rib * 0.32]);
        }
        for (const side of [-1, 1]) {
          van.box(GOLD, [0.14, 0.1, slope], [side * (width / 2 - 0.06), -0.02, 0]);
        }
      },
    );

    for (const side of [-1, 1]) {
      const inside = side * width / 2, outside = side * (width / 2 + 0.1);
      van.box(RED, [0.02, 0.5, length], [outside, floor + 0.5, middle])
        .box(GOLD, [0.02, 0.12, length], [outside, floor + 0.88, middle])
        .box(RED, [0.18, roof - floor, 0.12], [inside + side * 0.06, (roof + floor) / 2, rear])
        .drum(0xfff7b0, [0.18, 0.18, 0.1], [side * 1.1, 1.05, nose], [Math.PI / 2, 0, 0]);
      for (const y of [0.7, 1.4, 2.1]) {
        van.box(TIMBER, [0.04, 0.12, length - 0.2], [inside, floor + y, middle]);
      }
      for (const z of [rear + 1.2, rear + 2.3, front + 1.2]) {
        van.drum(
          TYRE,
          [0.48, 0.48, 0.24],
          [outside + side * 0.04, 0.48, z],
          [0, 0, Math.PI / 2],
          12,
        )
          .drum(STEEL, [0.24, 0.24, 0.26], [outside + side * 0.05, 0.48, z], [0, 0, Math.PI / 2]);
      }
    }
  });
}
