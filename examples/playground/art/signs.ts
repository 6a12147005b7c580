import { TIMBER } from "../../shared/scene/palette.ts";
import { Sculpture, triple } from "../../shared/scene/sculpture.ts";
import * as THREE from "../../shared/scene/three.ts";
import { BOARD, type Sign, SIGNS, TOOL_NOTES } from "../level/signs.ts";

export function createSigns(): THREE.Object3D {
  const { size, height } = BOARD, boards = new Sculpture();
  const face = new THREE.PlaneGeometry(size.x - 0.12, size.y - 0.12)
    .translate(0, height, size.z / 2 + 0.01);

  const faces = SIGNS.flatMap((sign) => {
    boards.within({ at: triple(sign.foot), turn: [0, sign.yaw, 0] }, () => {
      boards.box(TIMBER, triple(size), [0, height, 0]);
      for (const x of [-0.6, 0.6]) boards.box(TIMBER, [0.1, 1.8, 0.08], [x, 0.9, 0]);
    });

    const material = new THREE.MeshBasicMaterial({ map: paint(sign) });
    return [0, Math.PI].map((turn) => {
      const mesh = new THREE.Mesh(face, material);
      mesh.position.copy(sign.foot);
      mesh.rotation.y = sign.yaw + turn;
      return mesh;
    });
  });

  return new THREE.Group().add(boards.mesh(), ...faces);
}

function paint({ title, text, tool }: Sign): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 512, height: 226 });
  const pen = canvas.getContext("2d")!, { fontFamily } = getComputedStyle(document.body);

  pen.fillStyle = "#f8e7c6";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  Object.assign(pen, { textAlign: "center", fillStyle: "#b5402c", font: `800 72px ${fontFamily}` });
  pen.fillText(title, 256, tool ? 80 : 106, 470);
  Object.assign(pen, { fillStyle: "#4a3020", font: `600 44px ${fontFamily}` });
  pen.fillText(text, 256, tool ? 140 : 176, 470);
  Object.assign(pen, { fillStyle: "#17707a", font: `700 36px ${fontFamily}` });
  if (tool) pen.fillText(TOOL_NOTES[tool], 256, 198, 470);

  const texture = new THREE.CanvasTexture(canvas);
  return Object.assign(texture, { colorSpace: THREE.SRGBColorSpace, anisotropy: 4 });
}
