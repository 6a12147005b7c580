import type * as THREE from "./three.ts";

/** The heights, in metres, at which the mist begins and at which it hides everything. */
const TOP = -5, BOTTOM = -34;

/** Has a material fade into the scene's fog with depth, as well as with distance. */
export function misty(material: THREE.Material): THREE.Material {
  material.onBeforeCompile = (shader) => {
    shader.vertexShader = "varying float vAltitude;\n" + shader.vertexShader.replace(
      "#include <fog_vertex>",
      "#include <fog_vertex>\nvAltitude = (modelMatrix * vec4(transformed, 1.0)).y;",
    );
    shader.fragmentShader = "varying float vAltitude;\n" + shader.fragmentShader.replace(
      "#include <fog_fragment>",
      `#include <fog_fragment>
      float clear = smoothstep(float(${BOTTOM}), float(${TOP}), vAltitude);
      gl_FragColor.rgb = mix(fogColor, gl_FragColor.rgb, clear);`,
    );
  };
  return material;
}
