// A mesh's colours are sRGB, and most scene formats' are linear.
const toUnit = (value: number) => Math.min(Math.max(value, 0), 1) || 0;

/** Of a run of RGB or RGBA values; alpha is linear in both. */
export function toSrgb(linear: number, index: number): number {
  const value = toUnit(linear);
  if (index % 4 === 3 || value === 1) return value;
  return value <= 0.0031308 ? 12.92 * value : 1.055 * value ** (1 / 2.4) - 0.055;
}

export function toLinear(srgb: number, index: number): number {
  const value = toUnit(srgb);
  if (index % 4 === 3 || value === 1) return value;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}
