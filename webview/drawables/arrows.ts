import {
  BufferAttribute,
  DoubleSide,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  Mesh,
  ShaderMaterial,
  Vector3,
} from 'three';
import type { Placement } from '../../extension/protocol/operations/display';
import type { Rgba } from '../../extension/protocol/palette';
import { EYE_DISTANCE } from '../../extension/protocol/viewpoint';
import { place } from '../model/model';
import { Drawable } from './drawable';

/** The corners of a flat arrow of length one, each as a distance across it and one along it. */
const OUTLINE = [-0.035, 0, 0.035, 0, 0.035, 0.7, -0.035, 0.7, -0.13, 0.68, 0.13, 0.68, 0, 1];
/** Two for the shaft, and one for the head. */
const TRIANGLES = [0, 1, 2, 0, 2, 3, 4, 5, 6];

/** As a share of its distance from the eye. An arrow that is longer gets no wider, or it would fill a close-up. */
const WIDEST = 0.026;

const VERTEX = /* glsl */ `
  attribute vec2 outline;
  attribute vec3 foot, direction;
  uniform float arrowLength, widthLimit;
  varying float vAlong;
  void main() {
    vec3 start = (modelViewMatrix * vec4(foot, 1.0)).xyz;
    vec3 along = mat3(modelViewMatrix) * direction * arrowLength;
    // Each arrow turns about its own axis to face the eye.
    vec3 across = cross(along, isOrthographic ? vec3(0, 0, 1) : -start);
    float width = min(length(along), widthLimit * (isOrthographic ? ${EYE_DISTANCE} : -start.z));
    across *= width / max(length(across), 1e-20);
    vAlong = outline.y;
    gl_Position = projectionMatrix * vec4(start + along * outline.y + across * outline.x, 1.0);
  }
`;

const FRAGMENT = /* glsl */ `
  uniform vec3 color;
  varying float vAlong;
  void main() { gl_FragColor = vec4(color * mix(0.62, 1.08, vAlong), 1.0); }
`;

/** An arrow at each position. Directions are fractions of 127, and a zero one draws nothing. */
export class Arrows extends Drawable {
  private readonly uniforms;

  constructor(
    private readonly placement: Placement,
    positions: Float32Array,
    directions: Int8Array,
    color: Rgba,
  ) {
    super();
    this.uniforms = {
      arrowLength: { value: 0 },
      widthLimit: { value: WIDEST },
      color: { value: new Vector3().fromArray(color) },
    };
    const geometry = new InstancedBufferGeometry();
    geometry.setIndex(TRIANGLES);
    geometry.setAttribute('outline', new BufferAttribute(new Float32Array(OUTLINE), 2));
    geometry.setAttribute('foot', new InstancedBufferAttribute(positions, 3));
    geometry.setAttribute('direction', new InstancedBufferAttribute(directions, 3, true));
    geometry.instanceCount = directions.length / 3;
    const { uniforms } = this;
    const material = new ShaderMaterial({
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      uniforms,
      side: DoubleSide,
    });
    this.add(place(new Mesh(geometry, material), placement));
  }

  /** In the file's units. */
  withLength(length: number): this {
    this.uniforms.arrowLength.value = length / this.placement.size;
    return this;
  }
}
