import { at, EngineError } from '../protocol/errors';
import { resolveLength } from '../protocol/length';
import { centreOf, type MeshInfo } from '../protocol/mesh';
import { OPERATIONS } from '../protocol/operations';
import { type FindingKind, findingKind } from '../protocol/operations/inspect';
import { parseSize } from '../protocol/picture';
import { jsonOf } from '../protocol/table/figures';
import { count, length, vec3 } from '../protocol/table/options';
import { counted } from '../protocol/words';
import { defineTool, meshOptions, type ToolCall } from './tool';

const definition = OPERATIONS.render;

/** Models scale a larger picture down, or refuse it. */
const LONGEST_SIDE = 2000;

/** What shows one of inspect's places from where it can be seen. */
async function aimAt(call: ToolCall, mesh: MeshInfo, kind: FindingKind, first: number) {
  const { total, places } = await call.run('findings', { mesh: mesh.id, kind, first, count: 1 });
  if (places.length === 0) {
    throw new EngineError(
      'usage',
      `has ${counted(total, ['place'])} of the kind ${kind}, and they count from 0`,
    );
  }
  const [{ bounds, radius, direction, hidden }] = places;
  return { centre: centreOf(bounds), radius, from: direction.join(), hidden };
}

export const render = defineTool({
  title: 'Render Mesh',
  description:
    'Draw a picture of a 3D mesh file, to see what code has made. The findings view marks defects, thickness colours the walls, and section cuts it open. Give defect for a close-up of a place that inspect listed. Returns a PNG image, and what its colours mean. Changes nothing.',
  options: meshOptions.extend({
    ...definition.options.omit({ focus: true }).shape,
    view: definition.options.shape.view
      .unwrap()
      .optional()
      .describe('What to show. By default shaded, or with defect findings.'),
    defect: findingKind.optional().describe('Look closely at a place of this kind.'),
    place: count().default(0).describe('Which of them, as inspect numbers them.'),
    lookAt: vec3().optional().describe("Look closely at this x, y and z, in the file's coordinates."),
    radius: length('positive').optional().describe('How much around it to show. By default 10% for lookAt.'),
  }),
  alternatives: [{ of: ['defect', 'lookAt'], optional: true }],
  async perform({ path, assumeUnit: _, defect, place, lookAt, radius, ...options }, call) {
    if (Object.values(parseSize(`${options.size}`)!).some((side) => side > LONGEST_SIDE)) {
      throw new EngineError('usage', `size may have sides of at most ${LONGEST_SIDE}`);
    }
    if (!defect && place > 0) throw new EngineError('usage', 'place needs defect');
    if (!defect && !lookAt && radius) throw new EngineError('usage', 'radius needs defect or lookAt');
    const mesh = await call.open(path);
    return at(path, async () => {
      const aim = defect && (await aimAt(call, mesh, defect, place));
      const centre = aim?.centre ?? lookAt;
      const focus = centre && { centre, radius: resolveLength(radius ?? aim?.radius ?? '10%', mesh) };
      const view = options.view ?? (aim ? 'findings' : undefined);
      const outcome = await call.run('render', {
        ...options,
        mesh: mesh.id,
        view,
        from: options.from ?? aim?.from,
        focus,
      });
      const note = aim?.hidden
        ? 'That place is inside the mesh. A section through it may show more.'
        : undefined;
      return { fields: { ...jsonOf(definition.result, outcome), focus, note }, png: outcome.png };
    });
  },
});
