// Late afternoon: a low warm sun, a cool sky that fills the shadows, and haze.

import * as THREE from "./three.ts";

const HAZE = 0xfbd9b5, ROSE = 0xcfdbe0, ZENITH = 0x4b9be0;

const TOWARD_SUN = new THREE.Vector3(0.74, 0.56, 0.37).normalize();

/** Half the side of the square that has shadows, in metres. */
const SHADOW_REACH = 36;

export interface Sky {
  /** Keeps the dome and the shadows around the camera. */
  follow(camera: THREE.Camera): void;
  /** The shadow map's side in texels, or 0 for no shadows. */
  setShadows(size: number): void;
}

export function addSky(scene: THREE.Scene): Sky {
  const dome = createDome();
  const sun = new THREE.DirectionalLight(0xffe0b0, 2.9);
  scene.fog = new THREE.Fog(HAZE, 30, 230);
  scene.add(dome, sun, sun.target, new THREE.HemisphereLight(0xbccdff, 0xf0b898, 1.7));

  const [near, far] = [-SHADOW_REACH, SHADOW_REACH];
  Object.assign(sun.shadow.camera, { left: near, right: far, bottom: near, top: far, far: 200 });
  Object.assign(sun.shadow, { bias: -0.0004, normalBias: 0.05, radius: 2 });

  const facing = new THREE.Quaternion().setFromRotationMatrix(
    new THREE.Matrix4().lookAt(TOWARD_SUN, new THREE.Vector3(), sun.up),
  );
  const unfacing = facing.clone().invert();

  return {
    follow(camera) {
      dome.position.copy(camera.position);

      // The shadows move in whole texels, or their edges would crawl.
      const texel = 2 * SHADOW_REACH / sun.shadow.mapSize.x;
      camera.getWorldDirection(sun.target.position)
        .multiplyScalar(SHADOW_REACH * 0.6).add(camera.position)
        .applyQuaternion(unfacing).divideScalar(texel).round().multiplyScalar(texel)
        .applyQuaternion(facing);
      sun.position.copy(sun.target.position).addScaledVector(TOWARD_SUN, 100);
    },

    setShadows(size) {
      sun.castShadow = size > 0;
      if (size === 0 || size === sun.shadow.mapSize.x) return;
      sun.shadow.mapSize.setScalar(size);
      sun.shadow.map?.dispose();
      sun.shadow.map = null;
    },
  };
}

function createDome(): THREE.Mesh {
  const material = new THREE.ShaderMaterial({
    side: THREE.BackSide,
    depthWrite: false,
    uniforms: {
      haze: { value: new THREE.Color(HAZE) },
      rose: { value: new THREE.Color(ROSE) },
      zenith: { value: new THREE.Color(ZENITH) },
      sun: { value: TOWARD_SUN },
    },
    vertexShader: `
      varying vec3 ray;
      void main() {
        ray = position;
        gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
      }`,
    fragmentShader: `
      uniform vec3 haze, rose, zenith, sun;
      varying vec3 ray;
      void main() {
        vec3 way = normalize(ray);
        vec3 colour = mix(haze, rose, smoothstep(0.0, 0.16, way.y));
        colour = mix(colour, zenith, smoothstep(0.04, 0.5, way.y));

        float nearSun = max(dot(way, sun), 0.0);
        colour += vec3(1.0, 0.7, 0.3) * (0.6 * pow(nearSun, 40.0) + smoothstep(0.9988, 0.9992, nearSun));
        gl_FragColor = vec4(colour, 1.0);
        #include <colorspace_fragment>
      }`,
  });

  // Drawn last, it is shaded only where nothing else is.
  const dome = new THREE.Mesh(new THREE.SphereGeometry(450, 16, 8), material);
  return Object.assign(dome, { renderOrder: 1 });
}
