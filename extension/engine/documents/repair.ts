import type { MeshInfo, Vec3 } from '../../protocol/mesh';
import type { Result } from '../../protocol/operations';
import type { Highlight } from '../../protocol/operations/inspect';
import { REPAIR_STEPS } from '../../protocol/repair-words';
import { type Transform, transformPoints } from '../files/scene';
import type { HostCall } from '../host-call';
import type { Piecework } from './piecewise';

type Repaired = Result<'repair'>;

/** As many as native/mesh/highlight.hpp shows. */
const MOST_TRIANGLES = 20_000;

function placeTriangles(copies: { highlight: Highlight; transform: Transform }[], origin: Vec3): Highlight {
  const total = copies.reduce((sum, { highlight }) => sum + highlight.triangles.length / 9, 0);
  const stride = Math.ceil(total / MOST_TRIANGLES);
  const kept: number[] = [];
  let seen = 0;
  for (const { highlight, transform } of copies) {
    for (let at = 0; at < highlight.triangles.length; at += 9) {
      if (seen++ % stride !== 0) continue;
      const corners = Float64Array.from(
        highlight.triangles.subarray(at, at + 9),
        (value, k) => value + highlight.origin[k % 3],
      );
      transformPoints(transform, corners);
      kept.push(...corners.map((value, k) => value - origin[k % 3]));
    }
  }
  const complete = stride <= 1 && copies.every(({ highlight }) => highlight.complete);
  const none = new Float32Array();
  return { origin, triangles: Float32Array.from(kept), lines: none, points: none, complete };
}

/** Repair takes vertices at one place as one, so it finds no fault in a mesh that lists them twice. A slicer does. */
async function joinedByIndex(call: HostCall, outcome: Repaired): Promise<Repaired> {
  const { data } = await call.run<Result<'toData'>>('toData', { mesh: outcome.mesh.id, layout: 'welded' });
  const weld = outcome.mesh.vertices - data.positions.length / 3;
  if (weld === 0) return outcome;
  const { mesh } = await call.run<Result<'fromData'>>('fromData', { data });
  return { ...outcome, mesh, changed: true, steps: { ...outcome.steps, weld } };
}

/** No piece can see these defects, so none has warned of them. */
async function warnOfContact({ request }: Piecework<'repair'>, { id }: MeshInfo): Promise<void> {
  const { inspection } = await request.run<Result<'inspect'>>('inspect', { mesh: id });
  if (!inspection.nonManifoldEdges && !inspection.nonManifoldVertices && !inspection.selfIntersections)
    return;
  request.warn(
    "The file's meshes were repaired one by one, so any that touch or cross still do. Make solid (solidify) joins them.",
  );
}

/** What was mended in a piece counts, and is marked, wherever the piece is placed. */
export async function gatherRepair(work: Piecework<'repair'>): Promise<Repaired> {
  const outcomes = await work.runEach();
  // The options have been prepared, so each part of the repair has a flag.
  const welds = 'weld' in work.params && work.params.weld;
  for (const [index, outcome] of outcomes.entries()) {
    if (welds && outcome?.changed === false && work.pieces[index].openByIndex)
      outcomes[index] = await joinedByIndex(work.request, outcome);
  }
  const mesh = await work.assemble(outcomes);
  const copies = work.pieces.flatMap(({ placements, scale }, index) => {
    const outcome = outcomes[index];
    return outcome ? placements.map((transform) => ({ outcome, transform, scale })) : [];
  });
  if (copies.length > 1) await warnOfContact(work, mesh);
  const marks = (kind: keyof Repaired['preview']) =>
    placeTriangles(
      copies.map(({ outcome, transform }) => ({ highlight: outcome.preview[kind], transform })),
      work.before.bounds.min,
    );
  const counts = REPAIR_STEPS.map((step) => [
    step,
    copies.reduce((sum, { outcome }) => sum + outcome.steps[step], 0),
  ]);
  return {
    mesh,
    changed: outcomes.some((outcome) => outcome?.changed),
    steps: Object.fromEntries(counts) as Repaired['steps'],
    weldTolerance: copies.reduce(
      (most, { outcome, scale }) => Math.max(most, scale * outcome.weldTolerance),
      0,
    ),
    droppedParts: outcomes.flatMap((outcome) => outcome?.droppedParts ?? []),
    deviation: await work.measure('deviationFrom', mesh),
    preview: { added: marks('added'), flipped: marks('flipped'), removed: marks('removed') },
  };
}
