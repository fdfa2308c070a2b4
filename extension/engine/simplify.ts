import type { Params, Result } from '../protocol/operations';
import { bakeTextures } from './bake';
import type { HostCall } from './host-call';

export async function simplify(call: HostCall, params: Params<'simplify'>): Promise<Result<'simplify'>> {
  const { needsBaking, ...result } = await call.run<Result<'simplify'> & { needsBaking: boolean }>(
    'simplify',
    params,
  );
  if (!needsBaking) return result;
  return { ...result, mesh: await bakeTextures(call, params.mesh, result.mesh) };
}
