// What Open CASCADE does not tell of a STEP or IGES file: whether it is whole, its unit, and what it has beside faces.
import { type UnitName, UNITS } from '../../../protocol/units';
import { refuse, truncated } from '../refuse';
import { unitOfMeters } from '../scenes/builder';
import { lineAt } from '../scenes/values';

export interface CadHeader {
  /** Absent where we have no name for it. */
  unit?: UnitName;
  /** How many faces it defines, at least. */
  faces: number;
  leftOut: string[];
}

const STEP_EXTRAS = {
  curves: /GEOMETRIC_CURVE_SET|EDGE_BASED_WIREFRAME_MODEL/i,
  'dimensions and annotations': /DRAUGHTING_CALLOUT|DIMENSIONAL_SIZE|GEOMETRIC_TOLERANCE/i,
  'parts in other files': /DOCUMENT_FILE\s*\(/i,
  transparency: /SURFACE_STYLE_TRANSPARENT\s*\(\s*0?\.\d*[1-9]/i,
};

const SI_PREFIXES: Record<string, number> = { $: 1, '.MICRO.': 1e-6, '.MILLI.': 1e-3, '.CENTI.': 1e-2 };

/** That of the first context, where parts differ in their units. */
function stepUnit(text: string): UnitName | undefined {
  const entity = (id: string) => new RegExp(`${id}\\s*=([^;]*)`).exec(text)?.[1].toUpperCase() ?? '';
  const metersOf = (definition: string, depth = 0): number => {
    const [, prefix] = /SI_UNIT\s*\(\s*(\$|\.\w+\.)/.exec(definition) ?? [];
    if (prefix) return SI_PREFIXES[prefix];
    const [, measure] = /CONVERSION_BASED_UNIT\s*\([^#]*(#\d+)/.exec(definition) ?? [];
    const [, factor, base] = (measure && /\(\s*([\d.E+-]+)[^#]*(#\d+)/.exec(entity(measure))) || [];
    return base && depth < 4 ? Number(factor) * metersOf(entity(base), depth + 1) : NaN;
  };
  const units = /GLOBAL_UNIT_ASSIGNED_CONTEXT\s*\(([^)]*)/i.exec(text)?.[1].match(/#\d+/g) ?? [];
  const length = units
    .slice(0, 8)
    .map(entity)
    .find((definition) => definition.includes('LENGTH_UNIT'));
  return unitOfMeters(metersOf(length ?? ''));
}

export function stepHeader(text: string): CadHeader {
  if (!/END-ISO-10303-21\s*;/i.test(text))
    truncated(`on ${lineAt(text, text.length)}, before END-ISO-10303-21`);
  if (/FILE_SCHEMA\s*\(\s*\(\s*'IFC/i.test(text))
    refuse('is an IFC building model, which Mesh Lens does not read. Export it as glTF or OBJ');
  return {
    unit: stepUnit(text),
    faces: text.match(/=\s*(ADVANCED_FACE|FACE_SURFACE)\s*\(/gi)?.length ?? 0,
    leftOut: Object.entries(STEP_EXTRAS).flatMap(([things, sign]) => (sign.test(text) ? things : [])),
  };
}

/** By the flag in the global section. */
const IGES_UNITS: Record<number, UnitName> = {
  1: 'inch',
  2: 'millimeter',
  4: 'foot',
  6: 'meter',
  9: 'micron',
  10: 'centimeter',
};

/** The fields of the global section, in which a text is its length, an H, and its characters. */
function globalFields(section: string): string[] {
  const delimiter = section.startsWith('1H') ? section[2] : ',';
  const fields = [];
  for (let at = 0; at < section.length;) {
    const [head = '', length = 0] = /^ *(\d+)H/.exec(section.slice(at, at + 80)) ?? [];
    const end = `${section}${delimiter}`.indexOf(delimiter, at + head.length + Number(length));
    if (end < 0) break;
    fields.push(section.slice(at + head.length, end).trim());
    at = end + 1;
  }
  return fields;
}

export function igesHeader(text: string): CadHeader {
  const lines = text.match(/.{72}[SGDPT][ \d]{7}/g) ?? [];
  const section = (letter: string) => lines.filter((line) => line[72] === letter);
  const [last] = section('T');
  if (!last) truncated(`on ${lineAt(text, text.length)}, before its terminate section`);
  const [promised, found] = [Number(last.slice(25, 32)), section('P').length];
  if (found < promised) truncated(`after ${found} of its ${promised} lines of parameters`);

  const [flag, name] = globalFields(
    section('G')
      .map((line) => line.slice(0, 72))
      .join(''),
  ).slice(13);
  const named = (Object.keys(UNITS) as UnitName[]).find((unit) => UNITS[unit].symbol === name?.toLowerCase());
  // An entity takes two lines. The second pair of digits in its status is 0 where no other entity owns it.
  const entities = section('D').filter((_, at) => at % 2 === 0);
  const types = entities
    .filter((line) => Number(line.slice(66, 68)) === 0)
    .map((line) => Number(line.slice(0, 8)));
  return {
    unit: IGES_UNITS[Number(flag || 1)] ?? named,
    faces: entities.filter((line) => [143, 144, 510].includes(Number(line.slice(0, 8)))).length,
    leftOut: [
      ...(types.some((type) => [100, 102, 104, 106, 110, 112, 116, 126].includes(type)) ? ['curves'] : []),
      ...(types.some((type) => type >= 202 && type <= 230) ? ['dimensions and annotations'] : []),
    ],
  };
}
