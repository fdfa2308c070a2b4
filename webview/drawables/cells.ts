import { BufferAttribute, BufferGeometry, Mesh, ShaderMaterial, Vector4 } from 'three';
import type { Bounds, Vec3 } from '../../extension/protocol/mesh';
import type { Rgba } from '../../extension/protocol/palette';
import { place } from '../model/model';
import { facetShader } from '../scene/lighting';
import { cellFaces } from './cell-faces';
import { Drawable } from './drawable';

const VERTEX = /* glsl */ `
  varying vec3 vPosition;
  void main() {
    vPosition = (modelViewMatrix * vec4(position, 1.0)).xyz;
    gl_Position = projectionMatrix * vec4(vPosition, 1.0);
  }
`;

const FRAGMENT = facetShader({ roughness: 0.9, unlit: 0.2 });

const CORNERS_OF_QUAD = [0, 1, 2, 0, 2, 3];

/** The cells of a grid that hold one value, drawn as a solid. */
export class Cells extends Drawable {
  private readonly material: ShaderMaterial;
  private readonly solid: Mesh;
  /** Drawn first when the solid is see-through, so that only its nearest faces show. */
  private readonly depthOnly: Mesh;

  constructor(grid: { cells: Uint8Array; size: Vec3; bounds: Bounds }, value: number, color: Rgba) {
    super();
    const corners = cellFaces(grid.cells, grid.size, value);
    const indices = new Uint32Array(corners.length / 2).map(
      (_, k) => 4 * Math.floor(k / 6) + CORNERS_OF_QUAD[k % 6],
    );
    const geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(corners, 3))
      .setIndex(new BufferAttribute(indices, 1));
    const shaders = {
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      uniforms: { color: { value: new Vector4(...color) } },
    };
    this.material = new ShaderMaterial({ ...shaders, transparent: true });
    const placement = {
      origin: grid.bounds.min,
      size: (grid.bounds.max[0] - grid.bounds.min[0]) / grid.size[0],
    };
    this.solid = place(new Mesh(geometry, this.material), placement);
    this.depthOnly = place(
      new Mesh(geometry, new ShaderMaterial({ ...shaders, transparent: true, colorWrite: false })),
      placement,
    );
    this.depthOnly.renderOrder = 1;
    this.add(this.depthOnly, this.solid);
  }

  /** A see-through solid is a backdrop: the others are drawn over it, and keep their own colours. */
  withOpacity(opacity: number): this {
    const seeThrough = opacity < 1;
    this.material.uniforms.color.value.w = opacity;
    this.depthOnly.visible = seeThrough;
    this.solid.renderOrder = seeThrough ? 2 : 3;
    this.solid.onAfterRender = (renderer) => seeThrough && renderer.clearDepth();
    return this;
  }
}
