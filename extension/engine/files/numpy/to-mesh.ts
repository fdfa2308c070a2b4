// A mesh from named arrays. A refusal names the array and the row, counted from 0 as in Python.
import type { AttributeData, MeshData } from '../../../protocol/mesh-data';
import { either } from '../../../protocol/words';
import { quoted, quotedList, refuse } from '../refuse';
import type { ReadArray } from './arrays';
import { shapeText } from './header';
import { NAMES, OF_FACES } from './names';

export type Arrays = Map<string, ReadArray>;
type Geometry = Pick<MeshData, 'positions' | 'corners'> & Partial<MeshData>;

/** The most columns that an attribute has. */
const WIDEST = 16;
const WIDTHS = { normal: [3], color: [3, 4], uv: [2] };

/** Without the batch of one that networks put in front. */
const unbatched = (shape: number[]) => (shape.length === 3 && shape[0] === 1 ? shape.slice(1) : shape);

function shapeAdvice([rows, columns, ...more]: number[]): string {
  if (more.length > 0) return more.at(-1) === 3 ? '. Take one of the batch, or reshape it to (-1, 3)' : '';
  if (columns === undefined) return rows % 3 === 0 ? '. Reshape it to (-1, 3)' : '';
  if (rows === 3) return '. Transpose it';
  return columns > 3 ? '. Take its first three columns' : '';
}

/** `place` starts each refusal. */
export function positionsOf({ shape: given, kind, values }: ReadArray, place = ''): Geometry['positions'] {
  const shape = unbatched(given);
  if (shape.length !== 2 || shape[1] !== 3)
    refuse(`${place}has shape ${shapeText(given)}, but points are (n, 3)${shapeAdvice(shape)}`);
  if (kind === 'b') refuse(`${place}holds booleans, not coordinates`);
  if (shape[0] === 0) refuse(`${place}has no points`);
  const bad = values.findIndex((x) => !Number.isFinite(x));
  if (bad >= 0)
    refuse(`${place}row ${Math.floor(bad / 3)} holds ${values[bad]}, which is not a finite number`);
  return values instanceof Float32Array || values instanceof Float64Array ? values : new Float64Array(values);
}

function facesOf({ shape: given, values }: ReadArray, vertices: number, place: string) {
  if (values.length === 0) return { corners: new Uint32Array(), count: 0 };
  const [count, sides, ...more] = unbatched(given);
  if (!(sides >= 3) || more.length > 0 || (count === 3 && sides > 4)) {
    const advice = sides > 3 && count > 3 ? '' : shapeAdvice(unbatched(given));
    refuse(`${place}has shape ${shapeText(given)}, but faces are (m, 3), or (m, 4) for quads${advice}`);
  }
  const bad = values.findIndex((index) => !(Number.isInteger(index) && index >= 0 && index < vertices));
  if (bad >= 0) {
    const fromOne = values.every((index) => Number.isInteger(index) && index >= 1 && index <= vertices);
    refuse(
      `${place}row ${Math.floor(bad / sides)} refers to vertex ${values[bad]}, but they run from 0 to ${vertices - 1}` +
        (fromOne ? '. If the faces count from 1, subtract 1' : ''),
    );
  }
  const faceStarts = sides > 3 ? new Uint32Array(count + 1).map((_, face) => face * sides) : undefined;
  return { corners: new Uint32Array(values), faceStarts, count };
}

/** They run to 255 if they are integers or any is 2 or more, as in the other formats that do not say. */
function coloursOf({ kind, values }: ReadArray, width: number): Pick<AttributeData, 'values' | 'eightBit'> {
  const top = values.some((value) => value >= 2) || values instanceof Uint8Array ? 255 : 1;
  const colours = new Float32Array((values.length / width) * 4).map((_, i) =>
    i % 4 < width ? Math.min(Math.max(values[(i >>> 2) * width + (i % 4)] / top || 0, 0), 1) : 1,
  );
  return { values: colours, eightBit: kind !== 'f' };
}

/** Undefined for an array that has no row for each vertex or for each face. */
function attributeOf(name: string, array: ReadArray, counts: Record<'vertex' | 'face', number>) {
  const [rows, width = 1, ...more] = unbatched(array.shape);
  if (more.length > 0 || !rows || width < 1 || width > WIDEST) return undefined;
  const key = name.toLowerCase();
  const domains = key.startsWith(OF_FACES) ? (['face', 'vertex'] as const) : (['vertex', 'face'] as const);
  const domain = domains.find((candidate) => counts[candidate] === rows);
  if (!domain) return undefined;
  const meaning = (['normal', 'color', 'uv'] as const).find(
    (one) => key === one || NAMES[one].vertex.includes(key) || NAMES[one].face.includes(key),
  );
  if (meaning === 'color' && WIDTHS.color.includes(width))
    return { name: meaning, domain, width: 4, ...coloursOf(array, width) };
  const values = new Float32Array(array.values);
  if (meaning && WIDTHS[meaning].includes(width)) return { name: meaning, domain, width, values };
  // Those three names are taken.
  return { name: name in WIDTHS ? `${name} values` : name, domain, width, values };
}

const listed = (names: string[]) => quotedList(names, 5);

/** `unread` has the arrays that hold no numbers, and for each the reason. */
export function meshOf(arrays: Arrays, unread: Map<string, string>, warn: (text: string) => void): Geometry {
  const all = [...arrays.keys(), ...unread.keys()];
  const take = (usual: string[]) => {
    const [name] = usual.flatMap((wanted) => all.filter((own) => own.toLowerCase() === wanted));
    if (name === undefined) return undefined;
    const array = arrays.get(name) ?? refuse(`${quoted(name)} ${unread.get(name)}`);
    arrays.delete(name);
    return { array, place: `${quoted(name)} ` };
  };
  const vertices =
    take(NAMES.vertices) ??
    refuse(
      `has no array named ${either(NAMES.vertices.slice(0, 4))}` +
        (all.length > 0 ? `, only ${listed(all)}` : ''),
    );
  const positions = positionsOf(vertices.array, vertices.place);
  const faces = take(NAMES.faces);
  const { count = 0, ...corners } = faces
    ? facesOf(faces.array, positions.length / 3, faces.place)
    : { corners: new Uint32Array(), count: 0 };

  const attributes = new Map<string, AttributeData>();
  const unfit: string[] = [];
  for (const [name, array] of arrays) {
    const attribute = attributeOf(name, array, { vertex: positions.length / 3, face: count });
    if (!attribute) unfit.push(`${name} ${shapeText(array.shape)}`);
    // A second set of colours or normals stays, as a property under its own name.
    else if (!attributes.has(attribute.name)) attributes.set(attribute.name, attribute);
    else attributes.set(`${name} values`, { ...attribute, name: `${name} values` });
  }
  const rows = `${positions.length / 3} vertices${count > 0 ? ` or ${count} faces` : ''}`;
  if (unfit.length > 0) warn(`Left out, for want of one row for each of the ${rows}: ${listed(unfit)}.`);
  if (unread.size > 0) warn(`Left out, since they hold no plain numbers: ${listed([...unread.keys()])}.`);
  return { positions, ...corners, attributes: [...attributes.values()] };
}
