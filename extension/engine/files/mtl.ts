// Wavefront's material libraries (Ramey, Rose and Tyerman 1995), with the PBR statements that Blender writes.
import type { MaterialData, TextureData, TextureSlot } from '../../protocol/mesh-data';
import { mayHaveAlpha, plainMaterial, UNPAINTED } from './materials';

/** A material's statements: each keyword in lower case, with the rest of its line. */
export type Statements = Map<string, string>;

export interface TextureMap {
  file: string;
  clamp: boolean;
  /** The scales of u and v, and then their offsets. */
  placement: number[];
}

/** Each option of a map, and the most values that it takes. */
const MAP_OPTIONS = new Map(
  Object.entries({
    blendu: 1,
    blendv: 1,
    bm: 1,
    boost: 1,
    cc: 1,
    clamp: 1,
    colorspace: 1,
    imfchan: 1,
    mm: 2,
    o: 3,
    s: 3,
    t: 3,
    texres: 1,
    type: 1,
  }),
);

const toNumber = (word: string) => Number(word.replace(',', '.'));
const toUnit = (value: number) => Math.min(Math.max(value, 0), 1);

export function parseMtl(bytes: Uint8Array): Map<string, Statements> {
  const materials = new Map<string, Statements>();
  let current: Statements | undefined;
  for (const line of new TextDecoder().decode(bytes).split(/[\r\n\0]+/)) {
    // As in the OBJ reader, "#" before a name's number does not start a comment.
    const statement = line.split(/(?<!\S)#\s/, 1)[0].trim();
    const keyword = statement.split(/\s/, 1)[0].toLowerCase();
    const rest = statement.slice(keyword.length).trim();
    if (keyword === 'newmtl') materials.set(rest, (current = new Map()));
    else current?.set(keyword, rest);
  }
  return materials;
}

function parseMap(text: string): TextureMap {
  const options = new Map<string, string[]>();
  let rest = text;
  const peek = () => rest.split(/\s/, 1)[0];
  const take = () => {
    const word = peek();
    rest = rest.slice(word.length).trimStart();
    return word;
  };
  while (rest.startsWith('-') && MAP_OPTIONS.has(peek().slice(1).toLowerCase())) {
    const option = take().slice(1).toLowerCase();
    const values = [take()];
    while (values.length < (MAP_OPTIONS.get(option) ?? 0) && rest && Number.isFinite(toNumber(peek())))
      values.push(take());
    options.set(option, values);
  }
  const pair = (option: string, fallback: number) =>
    [0, 1]
      .map((axis) => toNumber(options.get(option)?.[axis] ?? 'none'))
      .map((value) => (Number.isFinite(value) ? value : fallback));
  return {
    file: rest.replace(/^"(.*)"$/, '$1'),
    clamp: options.get('clamp')?.[0].toLowerCase() === 'on',
    placement: [...pair('s', 1), ...pair('o', 0)],
  };
}

export function mapsOf(statements: Statements): [TextureSlot, TextureMap][] {
  // A bump map holds heights, but many exporters put a normal map there, and name its file so.
  const bump = statements.get('map_bump') ?? statements.get('bump');
  const normal =
    statements.get('norm') ?? statements.get('map_kn') ?? (/normal|nrm/i.test(bump ?? '') ? bump : undefined);
  const texts: [TextureSlot, string | undefined][] = [
    ['colorTexture', statements.get('map_kd')],
    ['emissiveTexture', statements.get('map_ke')],
    ['normalTexture', normal],
  ];
  return texts.flatMap(([slot, text]) => (text ? [[slot, parseMap(text)]] : []));
}

export function materialOf(
  name: string,
  statements: Statements,
  textures: Partial<Record<TextureSlot, number>>,
): MaterialData {
  const numbers = (keyword: string) =>
    (statements.get(keyword)?.match(/\S+/g) ?? []).map(toNumber).filter(Number.isFinite);
  const scalar = (keyword: string) => numbers(keyword).at(0);
  const color = (keyword: string, texture: number | undefined, fallback: number[]) => {
    const [red, green = red, blue = red] = numbers(keyword);
    // Exporters write black beside a map when they mean the map alone.
    if (texture !== undefined && !(red || green || blue)) return [1, 1, 1];
    if (red === undefined) return fallback.slice(0, 3);
    // Some programs write colours from 0 to 255. Values a little over 1 are only too bright.
    return [red, green, blue].map((value) =>
      toUnit(Math.max(red, green, blue) > 2 && keyword === 'kd' ? value / 255 : value),
    );
  };
  // Programs disagree on which way these two run, and no material is meant to be invisible.
  const opacity = toUnit(scalar('d') ?? 1 - (scalar('tr') ?? 0)) || 1;
  const shininess = scalar('ns');
  return plainMaterial(name, {
    color: [...color('kd', textures.colorTexture, UNPAINTED), opacity],
    emissive: color('ke', textures.emissiveTexture, [0, 0, 0]),
    metallic: toUnit(scalar('pm') ?? 0),
    roughness: toUnit(
      // Blender's conversion, in which Ns runs to 1,000.
      scalar('pr') ?? (shininess === undefined ? 1 : 1 - Math.sqrt(toUnit(shininess / 1000))),
    ),
    alphaMode: opacity < 1 ? 'blend' : statements.has('map_d') ? 'mask' : 'opaque',
    ...textures,
  });
}

/** The shortest text that reads back as the same float. */
export function floatText(value: number): string {
  const single = Math.fround(value);
  const short = Number(single.toPrecision(7));
  return String(Math.fround(short) === single ? short : Number(single.toPrecision(9)));
}

export const MTL_SLOTS = {
  colorTexture: 'map_Kd',
  emissiveTexture: 'map_Ke',
  normalTexture: 'norm',
} as const;

/** `files` has each texture's file name, by its index. */
export function formatMtl(
  materials: MaterialData[],
  textures: TextureData[],
  files: Map<number, string>,
): string {
  const statement = (keyword: string, ...values: number[]) =>
    `${keyword} ${values.map(floatText).join(' ')}\n`;
  const map = (keyword: string, index?: number) =>
    index === undefined
      ? ''
      : `${keyword} ${textures[index].wrapU === 'clamp' ? '-clamp on ' : ''}${files.get(index)}\n`;
  const showsAlpha = ({ alphaMode, colorTexture }: MaterialData) =>
    alphaMode !== 'opaque' && colorTexture !== undefined && mayHaveAlpha(textures[colorTexture]);
  return materials
    .map((material) =>
      [
        `newmtl ${material.name}\n`,
        statement('Kd', ...material.color.slice(0, 3)),
        statement('Ke', ...material.emissive),
        statement('d', material.alphaMode === 'opaque' ? 1 : material.color[3]),
        statement('Ns', 1000 * (1 - material.roughness) ** 2),
        statement('Pr', material.roughness),
        statement('Pm', material.metallic),
        map(MTL_SLOTS.colorTexture, material.colorTexture),
        // Without the option, a reader takes the image's brightness for its opacity.
        map('map_d -imfchan m', showsAlpha(material) ? material.colorTexture : undefined),
        map(MTL_SLOTS.emissiveTexture, material.emissiveTexture),
        map(MTL_SLOTS.normalTexture, material.normalTexture),
      ].join(''),
    )
    .join('\n');
}
