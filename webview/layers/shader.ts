// What a shader needs in order to read a layer and colour it.
import { DataTexture, FloatType, HalfFloatType, LinearFilter, RedFormat, RGFormat, Vector2 } from 'three';
import { type ColorScale, RAMP_STEPS, rampOf } from '../../extension/protocol/color-scale';
import type { PackedLayer } from '../../extension/protocol/operations/display';

const ROW = 4096;

/** GLSL. Values stay as they were packed, without the layer's offset and scale. */
export const LAYER_VALUES = /* glsl */ `
  uniform highp sampler2D layerValues;
  vec4 fetchAt(highp sampler2D rows, int index) { return texelFetch(rows, ivec2(index % ${ROW}, index / ${ROW}), 0); }
  float layerValue(int index) { return fetchAt(layerValues, index).r; }
  bool isMissing(float value) { return value < -60000.0; }
`;

/** GLSL: the colour of a packed value. */
export const COLOR_SCALE = /* glsl */ `
  uniform sampler2D ramp;
  uniform vec2 toRamp;
  vec4 scaleColor(float value) { return textureLod(ramp, vec2(value * toRamp.x + toRamp.y, 0.5), 0.0); }
`;

/** Half floats or floats, for `fetchAt`. */
export function rowTexture(
  values: Uint16Array | Float32Array,
  format: typeof RedFormat | typeof RGFormat = RedFormat,
): DataTexture {
  const perRow = format === RGFormat ? 2 * ROW : ROW;
  const rows = Math.max(1, Math.ceil(values.length / perRow));
  const halves = values instanceof Uint16Array;
  const padded = new (halves ? Uint16Array : Float32Array)(rows * perRow);
  padded.set(values);
  const texture = new DataTexture(padded, ROW, rows, format, halves ? HalfFloatType : FloatType);
  texture.needsUpdate = true;
  return texture;
}

/** The uniforms behind LAYER_VALUES and COLOR_SCALE. */
export class LayerUniforms {
  readonly uniforms = {
    layerValues: { value: null as DataTexture | null },
    ramp: { value: new DataTexture(new Uint8Array(RAMP_STEPS * 4), RAMP_STEPS, 1) },
    toRamp: { value: new Vector2() },
  };
  private layer: PackedLayer | undefined;

  constructor() {
    this.uniforms.ramp.value.magFilter = this.uniforms.ramp.value.minFilter = LinearFilter;
  }

  set(layer: PackedLayer, scale: ColorScale): void {
    const { layerValues, ramp, toRamp } = this.uniforms;
    if (layer !== this.layer) {
      layerValues.value?.dispose();
      layerValues.value = rowTexture(layer.values);
      this.layer = layer;
    }
    const span = scale.max - scale.min;
    ramp.value.image.data!.set(rampOf(scale).colors.map((channel) => Math.round(channel * 255)));
    ramp.value.needsUpdate = true;
    toRamp.value.set(layer.scale / span, (layer.offset - scale.min) / span);
  }

  dispose(): void {
    this.uniforms.layerValues.value?.dispose();
    this.uniforms.ramp.value.dispose();
  }
}
