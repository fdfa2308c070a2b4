import { Mesh, PlaneGeometry, ShaderMaterial, Vector2, Vector3 } from 'three';
import { gridSpacing, GROUND_REACH } from '../../extension/protocol/grid';
import type { Bounds } from '../../extension/protocol/mesh';
import type { Axis } from '../../extension/protocol/messages';
import { axisVector, centreOf, diagonalOf, vector } from '../model/vectors';
import { uprightRotation } from './projection';

/** A grid under the mesh, which fades toward its rim and is not seen from below. */
export class Ground extends Mesh<PlaneGeometry, ShaderMaterial> {
  constructor() {
    const material = new ShaderMaterial({
      transparent: true,
      depthWrite: false,
      uniforms: { cells: { value: 1 }, phase: { value: new Vector2() }, ink: { value: 1 } },
      vertexShader: /* glsl */ `
        varying vec2 vPlace;
        void main() {
          vPlace = position.xz;
          gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
        }`,
      fragmentShader: /* glsl */ `
        varying vec2 vPlace;
        uniform float cells, ink;
        uniform vec2 phase;
        void main() {
          vec2 at = vPlace * cells + phase;
          vec2 pixels = abs(fract(at + 0.5) - 0.5) / fwidth(at);
          float line = 1.0 - min(min(pixels.x, pixels.y), 1.0);
          gl_FragColor = vec4(vec3(ink), 0.16 * line * (1.0 - smoothstep(0.3, 1.0, length(vPlace))));
        }`,
    });
    super(new PlaneGeometry(2, 2).rotateX(-Math.PI / 2), material);
    this.frustumCulled = false;
    this.renderOrder = -1;
  }

  placeUnder(bounds: Bounds, up: Axis, lightTheme: boolean): void {
    const reach = GROUND_REACH * (diagonalOf(bounds) || 1);
    const spacing = gridSpacing(bounds);
    const centre = centreOf(bounds);
    // A little below the mesh, or the lines would flicker through a flat base.
    const drop = centre.clone().sub(vector(bounds.min))[up] + reach / 500;
    this.position.copy(centre).addScaledVector(axisVector(up), -drop);
    this.quaternion.copy(uprightRotation(up));
    this.scale.setScalar(reach);
    // Lines fall on round coordinates of the file.
    const { x, z } = new Vector3().copy(centre).applyQuaternion(uprightRotation(up).invert());
    this.material.uniforms.phase.value.set((x / spacing) % 1, (z / spacing) % 1);
    this.material.uniforms.cells.value = reach / spacing;
    this.material.uniforms.ink.value = lightTheme ? 0 : 1;
  }
}
