import * as THREE from "../../shared/scene/three.ts";

/** One line of text, four times as wide as it is high. With `plate` it is on a rounded label. */
export function createLettering(text: string, ink: string, plate?: string): THREE.Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 512, height: 128 });
  const pen = canvas.getContext("2d")!, widest = 460;
  pen.font = `800 ${plate ? 60 : 84}px ${getComputedStyle(document.body).fontFamily}`;

  if (plate) {
    const width = Math.min(widest, pen.measureText(text).width) + 48;
    pen.fillStyle = plate;
    pen.roundRect(256 - width / 2, 16, width, 96, 30);
    pen.fill();
  }
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", fillStyle: ink });
  pen.fillText(text, 256, 68, widest);

  const texture = new THREE.CanvasTexture(canvas);
  return Object.assign(texture, { colorSpace: THREE.SRGBColorSpace, anisotropy: 4 });
}
