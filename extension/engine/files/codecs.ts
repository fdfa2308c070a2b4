// The reader and the writer of each format in protocol/formats.ts. The libraries of glTF and 3MF are loaded on first
// use, since they take longer to load than most meshes do.
import type { MeshFormat, WritableFormat } from '../../protocol/formats';
import type { Axis, MeshId, MeshInfo } from '../../protocol/mesh';
import type { MeshData } from '../../protocol/mesh-data';
import type { Params, Result } from '../../protocol/operations';
import type { MeshInput, SourceDocument } from '../documents/document';
import type { HostCall } from '../host-call';
import type { MeshOutline } from './losses';
import type { SideFilePlan } from './side-file-plan';
import type { SideFiles } from './side-files';
import { prepareNative } from './write-native';

export interface Saving extends MeshOutline {
  mesh: MeshId;
  format: WritableFormat;
  text: boolean;
}

/** Plans the side files, and returns what writes the mesh's own file. */
type Writer = (
  call: HostCall,
  saving: Saving,
  plan: SideFilePlan,
) => Promise<(file: string) => Promise<void>>;

export interface Reader {
  /** Absent where native/io reads the format. With a `document`, the file comes back whole when it is saved. */
  read?(
    call: HostCall,
    bytes: Uint8Array,
    sideFiles: SideFiles,
  ): Promise<(MeshInput & { document?: SourceDocument; up?: Axis }) | { mesh: MeshInfo; colourBy?: string }>;
  /** For a format that native/io/format.cpp cannot tell by its content. */
  byExtension?: boolean;
  /** Its files are read as one string, so they have a lower limit. */
  isText?: boolean;
}

async function dataAs(call: HostCall, mesh: MeshId, layout: Params<'toData'>['layout']): Promise<MeshData> {
  return (await call.run<Result<'toData'>>('toData', { mesh, layout })).data;
}

const NATIVE = { write: prepareNative };

const gltf = (format: 'gltf' | 'glb'): Reader & { write: Writer } => ({
  isText: format === 'gltf',
  read: async (call, bytes, sideFiles) => (await import('./gltf/document')).readGltf(call, bytes, sideFiles),
  async write(call, { mesh, fitsFloat, anchor }) {
    const [{ containerOf }, { writeGltf }] = await Promise.all([
      import('./gltf/from-mesh'),
      import('./gltf/write'),
    ]);
    return async (file) =>
      writeGltf(
        containerOf(call, await dataAs(call, mesh, 'split'), fitsFloat ? undefined : anchor),
        format,
        file,
      );
  },
});

const vtkXml = (format: 'vtp' | 'vtu'): Reader & { write: Writer } => ({
  read: async (call, bytes) => (await import('./vtk/read')).readVtkXml(call, bytes),
  async write(call, { mesh, outline }) {
    const { writeVtkXml } = await import('./vtk/write');
    return (file) => writeVtkXml(call, { mesh, parts: outline.parts, format }, file);
  },
});

const cad = (format: 'step' | 'iges'): Reader => ({
  isText: true,
  read: async (call, bytes) => (await import('./cad')).tessellate(call, format, bytes),
});

const scene = (task: 'fbx' | 'collada' | 'usd', name: string): Reader => ({
  isText: task === 'collada',
  read: async (call, bytes, sideFiles) =>
    (await import('./isolation')).isolated(call, task, bytes, { reader: `the ${name} reader`, sideFiles }),
});

export const CODECS: Record<MeshFormat, Reader> & Record<WritableFormat, { write: Writer }> = {
  stl: NATIVE,
  obj: NATIVE,
  ply: NATIVE,
  off: NATIVE,
  gltf: gltf('gltf'),
  glb: gltf('glb'),
  '3mf': {
    read: async (call, bytes) => (await import('./3mf/read')).read3mf(call, bytes),
    async write(call, { mesh }) {
      const { write3mf } = await import('./3mf/write');
      return async (file) => write3mf(call, await dataAs(call, mesh, 'welded'), file);
    },
  },
  step: cad('step'),
  iges: cad('iges'),
  fbx: scene('fbx', 'FBX'),
  dae: scene('collada', 'Collada'),
  usd: scene('usd', 'USD'),
  usda: { ...scene('usd', 'USD'), isText: true },
  usdz: scene('usd', 'USD'),
  vtk: {},
  vtp: vtkXml('vtp'),
  vtu: vtkXml('vtu'),
  msh: {},
  xyz: NATIVE,
  pts: {},
  csv: {},
  pcd: {},
  las: {},
  laz: {},
  npz: {
    byExtension: true,
    read: async (call, bytes) => (await import('./numpy/read')).readNpz(call, bytes),
    async write(call, { mesh }) {
      const { writeMeshNpz } = await import('./numpy/write');
      return (file) => writeMeshNpz(call, mesh, file);
    },
  },
  npy: {
    byExtension: true,
    read: async (_call, bytes) => (await import('./numpy/read')).readNpy(bytes),
    async write(call, { mesh }) {
      const { writeNpy } = await import('./numpy/write');
      return (file) => writeNpy(call, mesh, file);
    },
  },
};
