import { DoubleSide, Mesh, PlaneGeometry, ShaderMaterial, Vector2, type Vector3 } from 'three';
import type { Paint } from './color-scale';
import { Drawable } from './drawable';
import { COLOR_SCALE, LAYER_VALUES, LayerUniforms } from './shader';

/** The rectangle with perpendicular sides `u` and `v` from `corner`. */
export interface Rectangle {
  corner: Vector3;
  u: Vector3;
  v: Vector3;
}

export interface PlaneImage {
  paint: Paint;
  width: number;
  height: number;
  /** The difference in value between contour lines, for a field that is smooth. */
  contours?: number;
}

const VERTEX = /* glsl */ `
  varying vec2 vUv;
  void main() {
    vUv = uv;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(uv, 0.0, 1.0);
  }
`;

const FRAGMENT = /* glsl */ `
  ${LAYER_VALUES}
  ${COLOR_SCALE}
  uniform vec2 size, toContours;
  varying vec2 vUv;

  float valueOf(vec2 cell) {
    ivec2 at = ivec2(clamp(cell, vec2(0), size - 1.0));
    return layerValue(at.y * int(size.x) + at.x);
  }
  vec4 premultiplied(float value) {
    vec4 color = scaleColor(value);
    return isMissing(value) ? vec4(0) : vec4(color.rgb * color.a, color.a);
  }

  void main() {
    vec4 color = vec4(0.05, 0.054, 0.06, 0.1);
    if (size.x > 0.0) {
      vec2 at = vUv * size - 0.5, cell = floor(at), t = at - cell;
      vec4 w = vec4(1.0 - t.x, t.x, 1.0 - t.x, t.x) * vec4(1.0 - t.y, 1.0 - t.y, t.y, t.y);
      vec4 v = vec4(valueOf(cell), valueOf(cell + vec2(1, 0)), valueOf(cell + vec2(0, 1)), valueOf(cell + 1.0));
      // Colours are blended, not values: between outside and inside there is no leak.
      color = mat4(premultiplied(v.x), premultiplied(v.y), premultiplied(v.z), premultiplied(v.w)) * w;
      if (toContours.x > 0.0) {
        float level = dot(v, w) * toContours.x + toContours.y;
        float pixels = abs(fract(level + 0.5) - 0.5) / max(fwidth(level), 1e-6);
        bool zero = abs(level) < 0.5;
        color.rgb *= 1.0 - (zero ? 0.9 : 0.35) * (1.0 - smoothstep(0.0, zero ? 1.8 : 1.0, pixels));
      }
    }
    vec2 rim = min(vUv, 1.0 - vUv) / fwidth(vUv);
    color = mix(vec4(0.42, 0.46, 0.52, 0.85), color, smoothstep(0.8, 1.8, min(rim.x, rim.y)));
    gl_FragColor = vec4(color.rgb / max(color.a, 1e-4), color.a);
  }
`;

/** A plane with an outline. It moves at once, and keeps its last image until a newer one arrives. */
export class PlaneLayer extends Drawable {
  private readonly layer = new LayerUniforms();
  private readonly uniforms = {
    ...this.layer.uniforms,
    size: { value: new Vector2() },
    toContours: { value: new Vector2() },
  };
  private image: PlaneImage | undefined;

  constructor() {
    super();
    const material = new ShaderMaterial({
      vertexShader: VERTEX,
      fragmentShader: FRAGMENT,
      uniforms: this.uniforms,
      side: DoubleSide,
      forceSinglePass: true,
      transparent: true,
      depthWrite: false,
    });
    const quad = new Mesh(new PlaneGeometry(), material);
    quad.frustumCulled = this.matrixAutoUpdate = false;
    this.add(quad);
  }

  show({ corner, u, v }: Rectangle, image: PlaneImage | undefined): this {
    this.matrix.makeBasis(u, v, u.clone().cross(v).setLength(u.length())).setPosition(corner);
    this.uniforms.size.value.set(image?.width ?? 0, image?.height ?? 0);
    if (image && image !== this.image) {
      const { layer, scale } = image.paint;
      this.layer.set(layer, scale);
      this.uniforms.toContours.value.set(layer.scale, layer.offset).divideScalar(image.contours ?? Infinity);
    }
    this.image = image;
    return this;
  }

  override dispose(): void {
    super.dispose();
    this.layer.dispose();
  }
}
