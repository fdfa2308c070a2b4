import type { MeshId, MeshInfo } from '../protocol/mesh';
import { OPERATIONS, type Params, type Result } from '../protocol/operations';
import { conversionBetween } from '../protocol/operations/compare';
import type { HostCall } from './host-call';
import { completeParams } from './params';

/** Compares in the first mesh's unit. A converted copy of the other lasts only for the request. */
export async function compare(
  call: HostCall,
  { mesh, other, ignoreUnits, assumeUnit = null }: Params<'compare'>,
  meshes: ReadonlyMap<MeshId, MeshInfo>,
): Promise<Result<'compare'>> {
  const unitOf = (id: MeshId): string | null => meshes.get(id)?.unit ?? assumeUnit;
  const converted = ignoreUnits ? null : conversionBetween(unitOf(other), unitOf(mesh));
  if (converted) {
    const params = completeParams(OPERATIONS, meshes, 'transform', {
      mesh: other,
      unit: converted.to,
      assumeUnit,
    });
    other = (await call.run<Result<'transform'>>('transform', params)).mesh.id;
  }
  return { ...(await call.run<Result<'compare'>>('compare', { mesh, other })), converted };
}
