// STEP and IGES, tessellated by Open CASCADE.
import { type Length, parseLength, resolveLength } from '../../../protocol/length';
import { type Bounds, boundsAround } from '../../../protocol/mesh';
import { type MaterialData, NO_MATERIAL } from '../../../protocol/mesh-data';
import { UNITS, unitScale } from '../../../protocol/units';
import { counted } from '../../../protocol/words';
import { bufferOf } from '../bytes';
import { type CompiledLibrary, loadLibrary } from '../isolation/libraries';
import type { TaskCall } from '../isolation/messages';
import { plainMaterial } from '../materials';
import { refuse } from '../refuse';
import { type SceneMesh, toldApart } from '../scenes/builder';
import { toSrgb } from '../srgb';
import { igesHeader, stepHeader } from './header';
import { orient } from './orient';
import { openEdges, type Patchwork, stitch, weld } from './sew';

interface OcctNode {
  name: string;
  meshes: number[];
  children: OcctNode[];
}

/** A solid, a shell, or loose faces. Colours are linear. */
interface OcctMesh {
  name: string;
  color?: number[];
  attributes: { position: { array: number[] } };
  index: { array: number[] };
  brep_faces: { first: number; last: number; color: number[] | null }[];
}

interface Occt {
  ReadFile(format: string, bytes: Uint8Array, settings: object): { root?: OcctNode; meshes?: OcctMesh[] };
}

export interface CadInput {
  library: CompiledLibrary;
  format: 'step' | 'iges';
  bytes: Uint8Array;
  tessellation: Length;
}

interface Body extends OcctMesh {
  /** In millimetres. Its labels count the faces of the whole file. */
  surface: Patchwork;
}

/** In radians. It keeps a small hole round, however large the tolerance is beside it. */
const MOST_TURN = 0.5;
/** In millimetres: Open CASCADE's own distance at which points are the same. */
const CONFUSION = 1e-7;

async function tessellate(
  call: TaskCall,
  { library, format, tessellation }: CadInput,
  bytes: Uint8Array,
  millimetres: number,
) {
  const complaints: string[] = [];
  const print = (line: string) => line.includes('ERR') && complaints.push(line);
  const occt = await loadLibrary<Occt>(library, { print, printErr: print });
  const { value, unit } = parseLength(tessellation)!;
  // Its precision is a fixed number of units, which suits millimetres. A share is of the mean side of its own
  // box, which is at most 0.58 of the diagonal but may fit loosely.
  const { root, meshes = [] } = occt.ReadFile(format, bytes, {
    linearUnit: 'millimeter',
    linearDeflectionType: unit === '%' ? 'bounding_box_ratio' : 'absolute_value',
    linearDeflection:
      unit === '%' ? value / 100 : value * (unit ? unitScale(UNITS[unit], UNITS.millimeter) : millimetres),
    angularDeflection: MOST_TURN,
  });
  // It reads on after an error, without the entities that it could not make. Many exporters write a few such.
  const cause = /ERR \w+\s*:\s*([\w ]*\w)/.exec(complaints.join('\n'))?.[1].toLowerCase();
  const hasFaces = meshes.some(({ index }) => index.array.length > 0);
  if (cause && !hasFaces) refuse(`is not valid ${format.toUpperCase()}: ${cause}`);
  if (cause) call.warn(`Some of its entities are not valid, and were passed over (${cause}).`);

  const name = (node: OcctNode, inherited: string) => {
    // It makes up names such as SOLID for what has none.
    const given = (text: string) =>
      /^(SOLID|SHELL|FACE|COMPOUND|=>.*|Open CASCADE .*)$/.test(text) ? '' : text.trim();
    const own = given(node.name) || inherited;
    for (const mesh of node.meshes) meshes[mesh].name = given(meshes[mesh].name) || own;
    for (const child of node.children) name(child, own);
  };
  if (root) name(root, '');
  return meshes;
}

function joined(surfaces: Patchwork[]): Patchwork {
  let vertices = 0;
  const corners = surfaces.flatMap((surface) => {
    const first = vertices;
    vertices += surface.positions.length / 3;
    return surface.corners.map((vertex) => vertex + first);
  });
  const positions = surfaces.flatMap((surface) => surface.positions);
  return { positions, corners, labels: surfaces.flatMap(({ labels }) => labels) };
}

/** A solid's faces share their points. Other faces, as most IGES files have them, only meet within a tolerance. */
function sewn(surfaces: Patchwork[], tolerance: number): Patchwork[] {
  const welded = surfaces.map((surface) => {
    const farthest = surface.positions.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    return weld(surface, CONFUSION + 16 * Number.EPSILON * farthest);
  });
  const open = new Set(welded.filter((surface) => openEdges(surface).length > 0));
  const closed = welded.filter((surface) => !open.has(surface));
  if (open.size === 0) return closed;
  // Modellers fit their faces far more closely than anyone tessellates them.
  return [...closed, stitch(weld(weld(joined([...open]), CONFUSION), tolerance / 20), tolerance)];
}

class Palette {
  readonly materials: MaterialData[] = [];
  private readonly indices = new Map<string, number>();

  indexOf(linear: number[] | undefined): number {
    if (!linear) return NO_MATERIAL;
    const color = [...linear.map(toSrgb), 1];
    const name = `#${Buffer.from(color.slice(0, 3).map((value) => Math.round(255 * value))).toString('hex')}`;
    if (!this.indices.has(name))
      this.indices.set(name, this.materials.push(plainMaterial(name, { color })) - 1);
    return this.indices.get(name)!;
  }
}

export async function readCad(call: TaskCall, input: CadInput): Promise<SceneMesh> {
  const file = bufferOf(input.bytes);
  const bytes = file.subarray(file.toString('latin1', 0, 3) === '\xef\xbb\xbf' ? 3 : 0);
  const header = (input.format === 'step' ? stepHeader : igesHeader)(bytes.toString('latin1'));
  const { unit = 'millimeter', leftOut } = header;
  const millimetres = unitScale(UNITS[unit], UNITS.millimeter);
  call.progress('Tessellating', 0);
  const meshes = await tessellate(call, input, bytes, millimetres);
  call.progress('Tessellating', 0.9);

  const palette = new Palette();
  const faces: { body: Body; material: number }[] = [];
  const bodies = meshes.map((mesh) => {
    const labels = new Array<number>(mesh.index.array.length / 3);
    const body = {
      ...mesh,
      surface: { positions: mesh.attributes.position.array, corners: mesh.index.array, labels },
    };
    for (const { first, last, color } of mesh.brep_faces) {
      if (last >= first)
        labels.fill(
          faces.push({ body, material: palette.indexOf(color ?? mesh.color) }) - 1,
          first,
          last + 1,
        );
    }
    return body;
  });
  if (faces.length === 0)
    refuse(`holds no faces that can be read${leftOut.length > 0 ? `, only ${leftOut.join(', ')}` : ''}`);
  const given = meshes.reduce((sum, mesh) => sum + mesh.brep_faces.length, 0);
  const lost = Math.max(given, header.faces) - faces.length;
  if (lost > 0) call.warn(`${counted(lost, ['face'])} could not be tessellated.`);
  if (leftOut.length > 0) call.warn(`Left out: ${leftOut.join(', ')}.`);
  if (!header.unit) call.warn('It has no unit that Mesh Lens knows, so it is given in millimetres.');

  const surfaces = bodies.map(({ surface }) => surface);
  const inUnit = (values: number[]) => values.map((value) => value / millimetres) as Bounds['min'];
  const { min, max } = boundsAround(surfaces.map(({ positions }) => positions));
  const tessellation = resolveLength(input.tessellation, {
    bounds: { min: inUnit(min), max: inUnit(max) },
    unit,
  });
  // A coarse tolerance must not join what is apart.
  const reach = Math.min(tessellation * millimetres, resolveLength('0.1%', { bounds: { min, max }, unit }));
  const solids = sewn(surfaces, reach).map(orient);

  // Each solid is a part. Loose faces make one for each name.
  const parts = new Map<string, number>();
  const [names, partSolids]: [string[], number[]] = [[], []];
  const faceParts = solids.flatMap(({ labels }, solid) =>
    labels.map((face) => {
      const { name } = faces[face].body;
      const key = `${solid} ${name}`;
      if (!parts.has(key)) {
        parts.set(key, names.push(name || `part ${names.length + 1}`) - 1);
        partSolids.push(solid);
      }
      return parts.get(key)!;
    }),
  );
  const whole = joined(solids);
  const used = new Int32Array(whole.positions.length / 3).fill(-1);
  const positions: number[] = [];
  const corners = Uint32Array.from(whole.corners, (vertex) => {
    if (used[vertex] < 0)
      used[vertex] = positions.push(...inUnit(whole.positions.slice(3 * vertex, 3 * vertex + 3))) / 3 - 1;
    return used[vertex];
  });
  return {
    positions: Float64Array.from(positions),
    corners,
    parts: toldApart(names),
    faceParts: Uint32Array.from(faceParts),
    ...(solids.length > 1 && { partSolids: Uint32Array.from(partSolids) }),
    materials: palette.materials,
    faceMaterials: Uint32Array.from(whole.labels, (face) => faces[face].material),
    unit,
    up: 'z',
  };
}
