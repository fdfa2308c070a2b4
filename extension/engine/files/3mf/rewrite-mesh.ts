// The vertices, triangles and triangle sets of an object, some of whose volumes have changed.
import { floatText } from '../mtl';
import type { Geometry } from '../scene';
import { type Detail, marksOf } from './marks';
import { type ModelObject, UNSET } from './model';
import type { Attributes } from './package';
import type { Palettes } from './palettes';
import { type Edit, triangleCount, type Volume } from './project';
import { referenceLines } from './write-model';
import { attributeText } from './xml';

/** A volume as it will be written. */
interface Faces extends Pick<Geometry, 'positions' | 'corners'> {
  /** A group and three indices for each face. */
  properties: Int32Array;
  extras: (Attributes | undefined)[];
  sets(face: number): number[];
}

function asItWas(volume: Volume): Faces {
  const { model, object, first, geometry } = volume;
  const count = triangleCount(geometry);
  const properties = new Int32Array(4 * count).fill(UNSET);
  properties.set(object.properties.array.subarray(4 * first, 4 * (first + count)));
  const extras = Array.from(object.extras.array.subarray(first, first + count), (at) => model.extras[at - 1]);
  const { table, ofFace } = marksOf(volume);
  return { ...geometry, properties, extras, sets: (face) => table[ofFace[face]].sets };
}

function byMarks(volume: Volume, { geometry, marks }: Edit, palettes: Palettes): Faces {
  const { table } = marksOf(volume);
  const properties = new Int32Array(4 * marks.length);
  const [colors, uvs] = ['color', 'uv'].map((name) => geometry.attributes.find((own) => own.name === name));
  marks.forEach((number, face) => {
    const { group, index, byValue } = table[number];
    properties.fill(index, 4 * face, 4 * face + 4)[4 * face] = group;
    if (!byValue) return;
    const palette = palettes.of(group);
    const { width = 0, values } = (palette.isColors ? colors : uvs) ?? {};
    for (let k = 0, at = 3 * face * width; k < 3; k++, at += width)
      properties[4 * face + 1 + k] = values ? palette.indexOf(values.subarray(at, at + width)) : 0;
  });
  return {
    positions: geometry.positions,
    corners: geometry.corners.slice(),
    properties,
    extras: Array.from(marks, (number) => table[number].extras),
    sets: (face) => table[marks[face]].sets,
  };
}

/** The places of a face's corners, from corner `start` on. */
const shapeOf = ({ positions, corners }: Pick<Faces, 'positions' | 'corners'>, face: number, start: number) =>
  [0, 1, 2]
    .map((k) => 3 * corners[3 * face + ((start + k) % 3)])
    .map((at) => `${positions[at]} ${positions[at + 1]} ${positions[at + 2]}`)
    .join();

/** Gives faces that are as they were their details back, and counts the details that are lost. */
function restoreDetails(
  volume: Volume,
  faces: Faces,
  palettes: Palettes,
  lost: Record<Detail, number>,
): void {
  const { details, table, ofFace } = marksOf(volume);
  if (details.size === 0) return;
  const before = asItWas(volume);
  const waiting = new Map([...details.keys()].map((face) => [shapeOf(before, face, 0), face]));
  for (let face = 0; face < faces.extras.length && waiting.size > 0; face++) {
    const start = [0, 1, 2].find((corner) => waiting.has(shapeOf(faces, face, corner)));
    if (start === undefined) continue;
    const shape = shapeOf(faces, face, start);
    const old = waiting.get(shape)!;
    waiting.delete(shape);
    // Both paint and indices count from the first corner.
    const turn = (values: Uint32Array | Int32Array, at: number) =>
      values.set(
        [0, 1, 2].map((k) => values[at + ((start + k) % 3)]),
        at,
      );
    turn(faces.corners, 3 * face);
    turn(faces.properties, 4 * face + 1);
    faces.extras[face] = before.extras[old];
    // A palette may have been renumbered, but not one that layers refer to.
    const group = before.properties[4 * old] === UNSET ? volume.object.group : before.properties[4 * old];
    if (!table[ofFace[old]].byValue || !palettes.used.has(group))
      faces.properties.set(before.properties.subarray(4 * old, 4 * old + 4), 4 * face);
  }
  for (const face of waiting.values()) lost[details.get(face)!]++;
}

/**
 * Steps compute in floats, and the eight digits that a double would add say nothing. But a file that spells out
 * its floats in full does so in order to stay exact.
 */
function numberWriterFor({ positions }: ModelObject): (value: number) => string {
  const short = (value: number) => (Math.fround(value) === value ? floatText(value) : String(value));
  return positions.array.every((value) => Number(short(value)) === value) ? short : String;
}

export class RewrittenMesh {
  readonly triangleCount: number;
  /** The volumes' new ranges of triangles, by their first triangle before. */
  readonly ranges = new Map<number, [number, number]>();
  private readonly parts: Faces[];
  private readonly setMembers: number[][];
  /** Where each part's vertices start. */
  private readonly offsets: number[] = [];
  /** How many of the old vertices stay in front of those, for beams to refer to. */
  readonly keptVertices: number;

  constructor(
    private readonly volumes: Volume[],
    edits: Map<Volume, Edit>,
    palettes: Palettes,
    lost: Record<Detail, number>,
  ) {
    const [{ object }] = volumes;
    this.keptVertices = object.hasLattice ? object.positions.length / 3 : 0;
    let [triangles, vertices] = [0, this.keptVertices];
    this.setMembers = object.sets.map(() => []);
    this.parts = volumes.map((volume) => {
      const edit = edits.get(volume);
      const faces = edit ? byMarks(volume, edit, palettes) : asItWas(volume);
      if (edit) restoreDetails(volume, faces, palettes, lost);
      for (let face = 0; 3 * face < faces.corners.length; face++)
        for (const set of faces.sets(face)) this.setMembers[set].push(triangles + face);
      this.ranges.set(volume.first, [triangles, (triangles += faces.corners.length / 3) - 1]);
      this.offsets.push(vertices);
      vertices += faces.positions.length / 3;
      return faces;
    });
    this.triangleCount = triangles;
  }

  *vertexLines(prefix: string): Generator<string> {
    const text = numberWriterFor(this.volumes[0].object);
    for (const { positions: at } of this.parts) {
      for (let x = 0; x < at.length; x += 3)
        yield `<${prefix}vertex x="${text(at[x])}" y="${text(at[x + 1])}" z="${text(at[x + 2])}"/>`;
    }
  }

  *triangleLines(prefix: string): Generator<string> {
    for (const [part, { corners, properties, extras }] of this.parts.entries()) {
      const vertex = (corner: number) => corners[corner] + this.offsets[part];
      for (let face = 0; 3 * face < corners.length; face++) {
        const [group, p1, p2, p3] = properties.subarray(4 * face, 4 * face + 4);
        const rest =
          (group === UNSET ? '' : ` pid="${group}"`) +
          (p1 === UNSET ? '' : ` p1="${p1}"`) +
          (p1 === p2 && p1 === p3 ? '' : ` p2="${p2}" p3="${p3}"`) +
          (extras[face] ? attributeText(extras[face]!) : '');
        yield `<${prefix}triangle v1="${vertex(3 * face)}" v2="${vertex(3 * face + 1)}" v3="${vertex(3 * face + 2)}"${rest}/>`;
      }
    }
  }

  setLines(prefix: string, set: number): Iterable<string> {
    return referenceLines(prefix, this.setMembers[set]);
  }
}
