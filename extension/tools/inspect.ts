import { defectsOf, KINDS, partCount } from '../protocol/findings';
import { centreOf, type MeshInfo, sidesOf } from '../protocol/mesh';
import { type FindingKind, findingKind, type Inspection, type Place } from '../protocol/operations/inspect';
import { count } from '../protocol/table/options';
import { withVerdict } from '../protocol/verdict';
import { defineTool, meshOptions, type ToolCall } from './tool';

/** Enough to find the place in the code that made the mesh. */
const INDICES_SHOWN = 3;

function describePlace(kind: FindingKind, place: Place): object {
  const { index, bounds, length, area, volume, hidden } = place;
  const [one, many = `${one}s`] = KINDS[kind].element;
  const details = { length, area, volume, hidden: hidden || null };
  return {
    place: index,
    centre: centreOf(bounds),
    size: sidesOf(bounds),
    [many]: place.count,
    ...Object.fromEntries(Object.entries(details).filter(([, value]) => value !== null)),
    firstFaces: place.faces.slice(0, INDICES_SHOWN),
    firstVertices: place.vertices.slice(0, INDICES_SHOWN),
  };
}

/** An inspection without the counts of defects, which the verdict has. */
export function summaryOf(inspection: Inspection): object {
  const { verdict, sound, triangles, vertices, bboxMin, bboxMax, unit, area, volume } =
    withVerdict(inspection);
  const size = sidesOf({ min: bboxMin, max: bboxMax });
  return {
    verdict,
    sound,
    triangles,
    vertices,
    parts: partCount(inspection),
    unit,
    size,
    bboxMin,
    bboxMax,
    area,
    volume,
  };
}

async function placesOf(
  call: ToolCall,
  mesh: MeshInfo,
  kind: FindingKind,
  page: { first: number; count: number },
) {
  const { total, places } = await call.run('findings', { mesh: mesh.id, kind, ...page });
  return { totalPlaces: total, places: places.map((place) => describePlace(kind, place)) };
}

export const inspect = defineTool({
  title: 'Inspect Mesh',
  description:
    'Check a 3D mesh file exactly: whether it is a watertight solid, its size, area and volume, and each kind of defect (holes, self-intersections, flipped or non-manifold faces) with the position of its largest places. Use it after writing or changing code that makes a mesh. Face and vertex indices count from 0 in the file. Changes nothing.',
  options: meshOptions.extend({
    kind: findingKind.optional().describe('List only this kind. `components` lists the separate pieces.'),
    places: count().max(50).default(3).describe('How many places to list for each kind, largest first.'),
    first: count().default(0).describe('How many places to skip.'),
  }),
  async perform({ path, kind: only, places, first }, call) {
    const mesh = await call.open(path);
    const { inspection } = await call.run('inspect', { mesh: mesh.id });
    const notes = inspection.overlappingObjects > 0 ? (['overlappingObjects'] as const) : [];
    const findings: Record<string, object> = {};
    for (const kind of only ? [only] : [...defectsOf(inspection), ...notes]) {
      findings[kind] = {
        count: inspection[kind],
        ...(await placesOf(call, mesh, kind, { first, count: places })),
      };
    }
    return {
      fields: { ...summaryOf(inspection), ...(mesh.faces === 0 && { points: mesh.vertices }), findings },
    };
  },
});
