import { DoubleSide, Mesh, PlaneGeometry, ShaderMaterial, Vector2, type Vector3, Vector4 } from 'three';
import type { Paint } from '../layers/paint';
import { COLOR_SCALE, LAYER_VALUES, LayerUniforms } from '../layers/shader';
import { Drawable } from './drawable';

/** The rectangle with perpendicular sides `u` and `v` from `corner`. */
export interface Rectangle {
  corner: Vector3;
  u: Vector3;
  v: Vector3;
}

/** A part of a rectangle, from (s, t) to (s, t) along its sides, each from 0 to 1. */
export type Patch = [number, number, number, number];
export const WHOLE: Patch = [0, 0, 1, 1];

export interface PlaneImage {
  paint: Paint;
  patch: Patch;
  width: number;
  height: number;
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
  uniform vec2 size, toLevels, levelsAcross;
  uniform vec4 shown, hidden;
  varying vec2 vUv;

  float valueOf(vec2 cell) {
    ivec2 at = ivec2(clamp(cell, vec2(0), size - 1.0));
    return layerValue(at.y * int(size.x) + at.x);
  }
  bool isIn(vec4 part) { return all(greaterThanEqual(vUv, part.xy)) && all(lessThan(vUv, part.zw)); }
  vec4 premultiplied(float value) {
    vec4 color = scaleColor(value);
    return isMissing(value) ? vec4(0) : vec4(color.rgb * color.a, color.a);
  }

  void main() {
    vec4 color = vec4(0.05, 0.054, 0.06, 0.1);
    if (size.x > 0.0) {
      vec2 at = (vUv - shown.xy) / (shown.zw - shown.xy) * size - 0.5, cell = floor(at), t = at - cell;
      vec4 w = vec4(1.0 - t.x, t.x, 1.0 - t.x, t.x) * vec4(1.0 - t.y, 1.0 - t.y, t.y, t.y);
      vec4 v = vec4(valueOf(cell), valueOf(cell + vec2(1, 0)), valueOf(cell + vec2(0, 1)), valueOf(cell + 1.0));
      // Colours are blended, not values: between outside and inside there is no leak.
      color = mat4(premultiplied(v.x), premultiplied(v.y), premultiplied(v.z), premultiplied(v.w)) * w;
      if (levelsAcross.x > 0.0) {
        // A distance is smooth, so its values are blended, and its zero stays sharp however few the samples.
        color = premultiplied(dot(v, w));
        float level = dot(v, w) * toLevels.x + toLevels.y;
        // Its slope is at most one, and on a ridge a measured slope would break the line up.
        float change = 0.5 * (length(dFdx(vUv) * levelsAcross) + length(dFdy(vUv) * levelsAcross));
        float pixels = abs(fract(level + 0.5) - 0.5) / change;
        // Contours that crowd together fade, or they would turn the plane grey.
        float ink = abs(level) < 0.5 ? 0.9 : 0.35 * (1.0 - smoothstep(0.25, 0.6, change));
        color.rgb *= 1.0 - ink * (1.0 - smoothstep(0.0, abs(level) < 0.5 ? 1.5 : 1.0, pixels));
      }
    }
    vec2 rim = min(vUv, 1.0 - vUv) / fwidth(vUv);
    color = mix(vec4(0.42, 0.46, 0.52, 0.85), color, smoothstep(0.8, 1.8, min(rim.x, rim.y)));
    if (!isIn(shown) || isIn(hidden)) discard;
    gl_FragColor = vec4(color.rgb / max(color.a, 1e-4), color.a);
  }
`;

/** A plane with an outline. It moves at once, and keeps its last image until a newer one arrives. */
export class PlaneLayer extends Drawable {
  private readonly layer = new LayerUniforms();
  private readonly uniforms = {
    ...this.layer.uniforms,
    size: { value: new Vector2() },
    shown: { value: new Vector4() },
    hidden: { value: new Vector4() },
    levelsAcross: { value: new Vector2() },
    toLevels: { value: new Vector2() },
  };
  private paint: Paint | undefined;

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
      // In front of the cut's own edge, which would otherwise show through in dashes.
      polygonOffset: true,
      polygonOffsetFactor: -2,
    });
    const quad = new Mesh(new PlaneGeometry(), material);
    quad.frustumCulled = this.matrixAutoUpdate = false;
    this.add(quad);
  }

  /** `contours` is the spacing of a distance's lines, and `hidden` a patch that a finer image covers. */
  show(
    { corner, u, v }: Rectangle,
    image: PlaneImage | undefined,
    { contours = 0, hidden }: { contours?: number; hidden?: Patch },
  ): this {
    const { uniforms } = this;
    this.matrix.makeBasis(u, v, u.clone().cross(v).setLength(u.length())).setPosition(corner);
    uniforms.size.value.set(image?.width ?? 0, image?.height ?? 0);
    uniforms.shown.value.fromArray(image?.patch ?? WHOLE);
    uniforms.hidden.value.fromArray(hidden ?? [0, 0, 0, 0]);
    uniforms.levelsAcross.value.set(u.length(), v.length()).divideScalar(contours || Infinity);
    if (image) {
      const { layer, scale } = image.paint;
      if (image.paint !== this.paint) this.layer.set(layer, scale);
      uniforms.toLevels.value.set(layer.scale, layer.offset).divideScalar(contours || 1);
    }
    this.paint = image?.paint;
    return this;
  }

  override dispose(): void {
    super.dispose();
    this.layer.dispose();
  }
}
