import type { MeshInfo } from '../protocol/mesh';
import type { Params, Result } from '../protocol/operations';
import { counted } from '../protocol/words';
import { bakeTextures } from './bake';
import type { HostCall } from './host-call';

/** What native code answers. */
export interface Remeshed {
  mesh: MeshInfo;
  edge: number;
  needsBaking: boolean;
}

type Figures = Omit<Result<'remesh'>, 'mesh' | 'edge'>;

/** A count is usually met to within 3%. */
const NOTABLY_OFF = 0.1;

export async function withFigures(
  call: HostCall,
  { mesh: input, measure, triangles }: Params<'remesh'>,
  mesh: MeshInfo,
  edge: number,
): Promise<Result<'remesh'>> {
  if (triangles && Math.abs(mesh.triangles / triangles - 1) > NOTABLY_OFF) {
    const cause =
      mesh.triangles > triangles ? 'its shape, creases and seams need more' : 'no even mesh has that many';
    call.warn(
      `Gave ${counted(mesh.triangles, ['triangle'])}, not ${triangles.toLocaleString('en')}: ${cause}.`,
    );
  }
  const figures = measure && (await call.run('remeshFigures', { mesh: mesh.id, other: input, edge }));
  return { mesh, edge, ...(figures as Figures) };
}

export async function remesh(call: HostCall, params: Params<'remesh'>): Promise<Result<'remesh'>> {
  const made = await call.run<Remeshed>('remesh', params);
  const result = await withFigures(call, params, made.mesh, made.edge);
  return made.needsBaking ? { ...result, mesh: await bakeTextures(call, params.mesh, made.mesh) } : result;
}
