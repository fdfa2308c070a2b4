/**
 * Reads a number as people type it: "12,000", "12 000", "1.5k", "2M", "0,25", "1e-3", or "25%" of `whole`.
 * Null when it is not one.
 */
export function parseNumber(text: string, whole?: number): number | null {
  const match = /^(.*?)(k|m|%|°)?$/i.exec(text.replace(/[\s_']/g, '').replace('−', '-'))!;
  const grouped = /^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(match[1]);
  const digits = grouped ? match[1].replaceAll(',', '') : match[1].replace(',', '.');
  const factor = { k: 1e3, K: 1e3, M: 1e6, '%': (whole ?? NaN) / 100, '°': 1, '': 1 }[match[2] ?? ''];
  const value = Number(digits) * (factor ?? NaN);
  return digits !== '' && Number.isFinite(value) ? value : null;
}
