// One budget of triangles for several meshes, each in its own frame. The error of the whole is least when the
// last collapse of each mesh costs the same in world space. So each mesh says what its collapses cost, the
// cheapest of all are chosen, and each mesh is then simplified to the count that this leaves it.
import type { MeshInfo } from '../protocol/mesh';
import type { Result } from '../protocol/operations';
import type { HostCall } from './host-call';
import {
  checkTarget,
  type Simplified,
  type SimplifyOptions,
  targetOf,
  warnOfLostMaterials,
} from './simplify';

export interface Member {
  mesh: MeshInfo;
  /** For each time that it is drawn, the most that a length is stretched. There is at least one. */
  scales: number[];
}

interface Price {
  logCost: number;
  triangles: number;
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const largest = (values: number[]) => values.reduce((most, value) => Math.max(most, value), 0);

/** A hidden mesh may be scaled to nothing, and shown later by an animation. */
const visible = ({ mesh, scales }: Member): Member => ({ mesh, scales: scales.map((scale) => scale || 1) });

/** How many of its own triangles each member keeps, so that about `excess` drawn ones go. */
async function shareOut(call: HostCall, members: Member[], excess: number): Promise<number[]> {
  const offers: (Price & { index: number })[] = [];
  for (const [index, { mesh, scales }] of members.entries()) {
    if (mesh.triangles === 0) continue;
    call.progress('Sharing out the triangles', index / members.length);
    // A cost is a length to the fourth. Each instance adds to the cost and to the saving alike.
    const weight = Math.log2(sum(scales.map((scale) => scale ** 4)) / scales.length);
    const { prices } = await call.run<{ prices: Price[] }>('simplifyPrices', { mesh: mesh.id });
    offers.push(...prices.map(({ logCost, triangles }) => ({ index, triangles, logCost: logCost + weight })));
  }
  const counts = members.map(({ mesh }) => mesh.triangles);
  let left = excess;
  for (const { index, triangles } of offers.sort((a, b) => a.logCost - b.logCost)) {
    if (left <= 0) break;
    const instances = members[index].scales.length;
    const taken = Math.min(triangles, Math.ceil(left / instances));
    counts[index] -= taken;
    left -= taken * instances;
  }
  return counts;
}

type Run = (index: number, goal: SimplifyOptions) => Promise<Simplified>;

/**
 * A mesh may end a little off its count, and those after it make up for that. So the last is one that can take
 * the finest steps. Returns how many triangles below the target that still leaves possible.
 */
async function meetCounts(members: Member[], counts: number[], target: number, run: Run): Promise<number> {
  const instances = (index: number) => members[index].scales.length;
  const order = [...members.keys()]
    .filter((index) => counts[index] < members[index].mesh.triangles)
    .sort((a, b) => instances(b) - instances(a) || counts[a] - counts[b]);
  let planned = sum(order.map((index) => counts[index] * instances(index)));
  let spare = target - sum(counts.map((count, index) => count * instances(index)));
  for (const index of order) {
    const drawn = counts[index] * instances(index);
    const share = (spare * drawn) / planned / instances(index);
    const triangles = Math.max(
      1,
      counts[index] + (drawn === planned ? Math.floor(share) : Math.trunc(share)),
    );
    spare += drawn - (await run(index, { triangles })).mesh.triangles * instances(index);
    planned -= drawn;
  }
  return order.length > 0 ? 2 * instances(order[order.length - 1]) - 1 : 1;
}

function pooledError(members: Member[], results: Simplified[]): Simplified['error'] {
  const powers = (power: number) => members.map(({ scales }) => sum(scales.map((scale) => scale ** power)));
  const area = sum(powers(2).map((factor, index) => factor * results[index].area));
  const squares = sum(
    powers(4).map((factor, index) => factor * results[index].area * results[index].error.rms ** 2),
  );
  return {
    rms: area > 0 ? Math.sqrt(squares / area) : 0,
    max: largest(results.map(({ error }, index) => error.max * largest(members[index].scales))),
    colour: largest(results.map(({ error }) => error.colour)),
  };
}

/** Counts are of drawn triangles, and lengths are in world space. A mesh that did not change is given back. */
export async function simplifyTogether(
  call: HostCall,
  given: Member[],
  options: SimplifyOptions,
): Promise<
  Omit<Result<'simplify'>, 'mesh' | 'largestAtBorder'> & {
    meshes: MeshInfo[];
    needsBaking: boolean[];
    borderError: number;
  }
> {
  const { method, measure, maxError } = options;
  const members = given.map(visible);
  const drawnOf = (meshes: MeshInfo[]) =>
    sum(meshes.map(({ triangles }, i) => triangles * members[i].scales.length));
  const before = drawnOf(members.map(({ mesh }) => mesh));
  const target = targetOf(options, before);

  const error = { rms: 0, max: 0, colour: 0 };
  const results = members.map(({ mesh }): Simplified => ({
    mesh,
    error,
    before: mesh.triangles,
    area: 0,
    borderError: 0,
    isErrorTiny: false,
    needsBaking: false,
    lostMaterials: [],
  }));
  const waiting = new Set([...members.keys()].filter((index) => members[index].mesh.triangles > 0));
  const isOneOfMany = waiting.size > 1 || undefined;
  const run: Run = async (index, goal) => {
    const { mesh } = members[index];
    waiting.delete(index);
    const result = await call.run<Simplified>('simplify', {
      mesh: mesh.id,
      ...goal,
      method,
      measure,
      isOneOfMany,
    });
    results[index] = { ...result, area: result.area ?? 1 };
    if (result.mesh.triangles === mesh.triangles) results[index].mesh = mesh;
    return result;
  };

  let slack = 1;
  if (target === undefined) {
    for (const index of waiting)
      await run(index, { maxError: (maxError ?? 0) / largest(members[index].scales) });
  } else if (target < before) {
    // A mesh that is alone has nobody to bargain with.
    const counts = isOneOfMany
      ? await shareOut(call, members, before - target)
      : members.map(({ mesh }) => Math.min(mesh.triangles, 1));
    slack = await meetCounts(members, counts, target, run);
    // What was left as it is still has an area, over which its error of zero counts.
    for (const index of measure ? waiting : []) await run(index, { ratio: 1 });
  }

  const meshes = results.map(({ mesh }) => mesh);
  warnOfLostMaterials(call, [...new Set(results.flatMap(({ lostMaterials }) => lostMaterials))]);
  return {
    meshes,
    needsBaking: results.map(({ needsBaking }) => needsBaking),
    borderError: largest(
      results.map(({ borderError }, index) => borderError * largest(members[index].scales)),
    ),
    reachedTarget: checkTarget(call, { before, after: drawnOf(meshes), target, slack }),
    error: measure ? pooledError(members, results) : { rms: NaN, max: NaN, colour: NaN },
  };
}
