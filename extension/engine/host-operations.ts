// The operations that have a part in TypeScript. Any other goes straight to native code, by its name.
import { FORMATS } from '../protocol/formats';
import type { Axis, MeshId, MeshInfo } from '../protocol/mesh';
import type { OperationName, Params } from '../protocol/operations';
import { compare } from './compare';
import type { SourceDocument } from './documents/document';
import { inspectAs, openMesh, saveMesh } from './files';
import type { HostCall } from './host-call';
import { remesh } from './remesh';
import type { RenderOptions } from './render';
import { simplify } from './simplify';

/** Native code knows no up axis, so a new mesh takes that of its source unless its result names one. */
export interface Made {
  mesh?: MeshInfo;
  up?: Axis;
  /** The engine keeps it beside the mesh. */
  document?: SourceDocument;
}

/** `params` are checked and complete. */
type HostOperation<Given> = (
  call: HostCall,
  params: Given,
  meshes: ReadonlyMap<MeshId, MeshInfo>,
) => Promise<object>;

async function open(call: HostCall, params: Params<'open'>): Promise<Made> {
  const opened = await openMesh(call, params);
  const { up = FORMATS[opened.format].up } = opened;
  if (opened.mesh.unit || !params.assumeUnit) return { ...opened, up };
  return {
    ...opened,
    up,
    ...(await call.run<Made>('withUnit', { mesh: opened.mesh.id, unit: params.assumeUnit })),
  };
}

const HOST_OPERATIONS: { [Name in OperationName]?: HostOperation<Params<Name>> } = {
  compare,
  helperShapes: (call, { mesh }) =>
    Promise.resolve({ shapes: call.documentOf(mesh)?.helperShapes?.() ?? [] }),
  inspectAs,
  open,
  render: async (call, params, meshes) => {
    const mesh = meshes.get(params.mesh)!;
    const unit = mesh.unit ?? params.assumeUnit ?? null;
    return (await import('./render')).render(call, { ...mesh, unit }, params as RenderOptions);
  },
  remesh,
  save: saveMesh,
  simplify,
};

/** These give figures of the solid, which a slicer would print without its negative parts. */
const OF_THE_SOLID: OperationName[] = ['compare', 'measure', 'sample', 'windingAtPoints', 'windingOnGrid'];

export function perform(
  call: HostCall,
  name: OperationName,
  params: object,
  meshes: ReadonlyMap<MeshId, MeshInfo>,
): Promise<Made> {
  const { mesh, other } = params as { mesh?: MeshId; other?: MeshId };
  const hasNegatives = (id?: MeshId) => meshes.get(id!)?.helpers?.some(({ role }) => role === 'negative');
  if (OF_THE_SOLID.includes(name) && [mesh, other].some(hasNegatives)) {
    const whose = hasNegatives(mesh) ? 'Its' : "The second mesh's";
    call.warn(
      `${whose} negative parts are not cut out of these figures. Make it solid first, with solidify.`,
    );
  }
  const operation = HOST_OPERATIONS[name] as HostOperation<object> | undefined;
  return operation ? operation(call, params, meshes) : call.run(name, params);
}
