import type { Params, Result } from '../protocol/operations';
import { counted } from '../protocol/words';
import { bakeTextures } from './bake';
import { quotedList } from './files/refuse';
import type { HostCall } from './host-call';

export type SimplifyOptions = Pick<Params<'simplify'>, 'triangles' | 'ratio' | 'method' | 'measure'> & {
  maxError?: number;
};

/** What native code answers. */
export interface Simplified extends Omit<Result<'simplify'>, 'reachedTarget' | 'largestAtBorder'> {
  /** The triangles that it had. */
  before: number;
  /** The largest error is less than a proof in floats can hold. */
  isErrorTiny: boolean;
  needsBaking: boolean;
  lostMaterials: string[];
  /** The largest error where that is a border's, and else 0. */
  borderError: number;
  /** Of the original, where it is one of many. */
  area: number;
}

/** There is none for a largest error. */
export const targetOf = (
  { triangles, ratio }: Omit<SimplifyOptions, 'maxError'>,
  before: number,
): number | undefined => (ratio === undefined ? triangles : Math.round(ratio * before));

/** Whether `after` is the target, or at most `slack` fewer. If not, it says why. */
export function checkTarget(
  call: HostCall,
  { before, after, target, slack = 1 }: { before: number; after: number; target?: number; slack?: number },
): boolean {
  if (target === undefined) return true;
  const [got, wanted] = [counted(after, ['triangle']), target.toLocaleString('en-US')];
  // The least that a two-sided sheet can give up is four triangles.
  const why = after + 4 > target ? 'no smaller step was left' : 'the others had no area';
  if (after > target) {
    call.warn(
      `Stopped at ${got}, short of ${wanted}: any further collapse would change the topology or turn a face over.`,
    );
  } else if (after + slack < Math.min(target, before))
    call.warn(`Gave ${got}, fewer than ${wanted}: ${why}.`);
  return after <= target && after + slack >= target;
}

export function warnOfLostMaterials(call: HostCall, names: string[]): void {
  if (names.length === 0) return;
  call.warn(
    `Materials that vanished from a mesh: ${quotedList(names, 3)}. Ask for more triangles, or for a largest error.`,
  );
}

export async function simplify(call: HostCall, params: Params<'simplify'>): Promise<Result<'simplify'>> {
  const { mesh, error, before, borderError, isErrorTiny, needsBaking, lostMaterials } =
    await call.run<Simplified>('simplify', params);
  const reachedTarget = checkTarget(call, {
    before,
    after: mesh.triangles,
    target: targetOf(params, before),
  });
  if (isErrorTiny && mesh.triangles === before)
    call.warn("Nothing was removed: the largest error is within the rounding of the mesh's coordinates.");
  warnOfLostMaterials(call, lostMaterials);
  return {
    mesh: needsBaking ? await bakeTextures(call, params.mesh, mesh) : mesh,
    reachedTarget,
    largestAtBorder: borderError > 0,
    error,
  };
}
