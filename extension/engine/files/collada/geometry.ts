import { Earcut } from 'three/src/extras/Earcut.js';
import { at } from '../../../protocol/errors';
import type { AttributeData } from '../../../protocol/mesh-data';
import { refuse } from '../refuse';
import type { SceneBuilder, Shape } from '../scenes/builder';
import { type Channel, checkedCorners, checkedPositions, gathered, WIDTHS } from '../scenes/values';
import type { ColladaDocument, Element } from './document';

const SEMANTICS: Record<Channel, string> = { normal: 'NORMAL', uv: 'TEXCOORD', color: 'COLOR' };
const SURFACES = ['triangles', 'polylist', 'polygons', 'tristrips', 'trifans'];

/** The faces of one list of primitives. A corner is a row of `indices`, which has a column for each input. */
interface Faces {
  indices: Float64Array;
  rows: number[];
  sizes: number[];
}

/** The rows of a polygon with holes, as triangles. `loops` says where each hole starts. */
function aroundHoles(points: number[][], loops: number[]): number[] {
  const spread = (a: number, b: number, corners: number[][]) =>
    corners.reduce((sum, p, k) => {
      const [q, o] = [corners[(k + 1) % corners.length], corners[0]];
      return sum + (p[a] - o[a]) * (q[b] - o[b]) - (p[b] - o[b]) * (q[a] - o[a]);
    }, 0);
  const areas = [0, 1, 2].map((axis) => spread((axis + 1) % 3, (axis + 2) % 3, points.slice(0, loops[0])));
  const axis = areas.map(Math.abs).indexOf(Math.max(...areas.map(Math.abs)));
  const [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
  const rows = Earcut.triangulate(
    points.flatMap((point) => [point[a], point[b]]),
    loops,
    2,
  );
  return spread(
    a,
    b,
    rows.slice(0, 3).map((row) => points[row]),
  ) *
    areas[axis] <
    0
    ? rows.reverse()
    : rows;
}

function facesOf(
  list: Element,
  stride: number,
  pointOf: (indices: Float64Array, row: number) => number[],
): Faces {
  const runs = list.children.flatMap((child) =>
    child.name === 'ph' ? [child.children] : child.name === 'p' ? [[child]] : [],
  );
  const loops = runs.map((run) => run.map((loop) => loop.numbers()));
  const indices = new Float64Array(loops.flat().reduce((sum, loop) => sum + loop.length, 0));
  const faces: Faces = { indices, rows: [], sizes: [] };
  const add = (rows: number[]) => faces.sizes.push(rows.map((row) => faces.rows.push(row)).length);
  let end = 0;
  for (const run of loops) {
    const first = end;
    const ends = run.map((loop) => {
      if (loop.length % stride !== 0)
        refuse(`it has ${loop.length} indices, which is not ${stride} for each corner`);
      indices.set(loop, end * stride);
      return (end += loop.length / stride) - first;
    });
    const rows = Array.from({ length: end - first }, (_, k) => first + k);
    if (run.length > 1) {
      const cut = aroundHoles(
        rows.map((row) => pointOf(indices, row)),
        ends.slice(0, -1),
      );
      for (let k = 0; k < cut.length; k += 3) add(cut.slice(k, k + 3).map((row) => first + row));
    } else if (list.name === 'polygons') add(rows);
    else if (list.name === 'trifans') for (const row of rows.slice(2)) add([first, row - 1, row]);
    else if (list.name === 'tristrips') {
      for (const row of rows.slice(2)) {
        const triangle = (row - first) % 2 ? [row - 1, row - 2, row] : [row - 2, row - 1, row];
        // Strips are joined by repeating a vertex.
        if (new Set(triangle.map((corner) => `${pointOf(indices, corner)}`)).size === 3) add(triangle);
      }
    } else for (const row of rows) faces.rows.push(row);
  }
  if (list.name === 'polylist') faces.sizes = [...(list.child('vcount')?.numbers() ?? [])];
  if (list.name === 'triangles') faces.sizes = new Array<number>(Math.ceil(end / 3)).fill(3);
  const corners = faces.sizes.reduce(
    (sum, size) => sum + (Number.isInteger(size) && size >= 0 ? size : NaN),
    0,
  );
  if (corners !== faces.rows.length)
    refuse(`its faces have ${corners} corners, and it has indices for ${faces.rows.length}`);
  return faces;
}

/** With the symbol of the material in each of its slots. */
export function shapeOf(
  scene: SceneBuilder,
  file: ColladaDocument,
  mesh: Element,
): Shape & { symbols: string[] } {
  const sources = new Map<string | undefined, { values: Float64Array; stride: number }>();
  const sourceOf = ({ attributes: { source: url } }: Element) => {
    if (sources.has(url)) return sources.get(url)!;
    // Merged files repeat ids, so the mesh's own sources come first.
    const source =
      mesh.all('source').find(({ attributes }) => `#${attributes.id}` === url) ?? file.need(url, 'source');
    const accessor = source.child('technique_common', 'accessor')?.attributes ?? {};
    const array =
      source.child('float_array') ?? source.child('int_array') ?? file.need(accessor.source, 'float_array');
    const [offset, stride] = [Number(accessor.offset ?? 0), Number(accessor.stride ?? 1)];
    const values = at(`line ${array.line}`, () => array.numbers()).subarray(offset);
    return sources.set(url, { values, stride }).get(url)!;
  };
  const inputsOf = (owner: Element | undefined, semantic: string) =>
    owner?.all('input').filter(({ attributes }) => attributes.semantic === semantic) ?? [];

  const vertices = mesh.child('vertices');
  const { values, stride: width } = sourceOf(
    inputsOf(vertices, 'POSITION')[0] ?? refuse('it has no positions'),
  );
  const positions = checkedPositions(
    width === 3
      ? values
      : new Float64Array(3 * Math.floor(values.length / width)).map((_, k) =>
          k % 3 < width ? values[width * Math.floor(k / 3) + (k % 3)] : 0,
        ),
  );
  const hasLines = mesh.child('lines') ?? mesh.child('linestrips');
  if (hasLines) scene.leaveOut('lines');

  const lists = mesh.children.filter(({ name }) => SURFACES.includes(name));
  const pieces = lists.map((list) =>
    at(`line ${list.line}`, () => {
      const columnOf = (input: Element) => Number(input.attributes.offset ?? 0);
      const stride = 1 + Math.max(0, ...list.all('input').map(columnOf));
      const vertexColumn = columnOf(inputsOf(list, 'VERTEX')[0] ?? refuse('its faces have no vertices'));
      const { indices, rows, sizes } = facesOf(list, stride, (all, row) => {
        const [vertex] = checkedCorners([all[row * stride + vertexColumn]], positions.length / 3);
        return [...positions.subarray(3 * vertex, 3 * vertex + 3)];
      });
      const attributes = (Object.keys(SEMANTICS) as Channel[]).flatMap((name) => {
        const own = inputsOf(list, SEMANTICS[name]);
        const [input, further] = [...own, ...inputsOf(vertices, SEMANTICS[name])];
        if (!input) return [];
        if (further) scene.leaveOut('further sets of UVs or colours');
        const [column, source] = [own.length > 0 ? columnOf(input) : vertexColumn, sourceOf(input)];
        if (source.values.length === 0) return [];
        return gathered(
          name,
          rows.length,
          (corner) => indices[rows[corner] * stride + column],
          source.values,
          source.stride,
        );
      });
      const corners = checkedCorners(
        rows.map((row) => indices[row * stride + vertexColumn]),
        positions.length / 3,
      );
      return { corners, sizes, attributes };
    }),
  );

  const starts = [0];
  const slots: number[] = [];
  const corners = new Uint32Array(pieces.reduce((sum, piece) => sum + piece.corners.length, 0));
  const attributes = new Map<string, AttributeData>();
  pieces.forEach((piece, slot) => {
    const first = starts.at(-1)!;
    corners.set(piece.corners, first);
    for (const attribute of piece.attributes) {
      const name = attribute.name as Channel;
      if (!attributes.has(name))
        attributes.set(
          name,
          gathered(name, corners.length, () => -1, [], 1),
        );
      attributes.get(name)!.values.set(attribute.values, first * WIDTHS[name]);
    }
    for (const size of piece.sizes) {
      starts.push(starts.at(-1)! + size);
      slots.push(slot);
    }
  });
  return {
    positions: hasLines && corners.length === 0 ? new Float64Array() : positions,
    corners,
    faceStarts: Uint32Array.from(starts),
    faceMaterials: Uint32Array.from(slots),
    attributes: [...attributes.values()],
    symbols: lists.map(({ attributes: { material = '' } }) => material),
  };
}
