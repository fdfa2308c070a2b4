// Writes a project back. Only the elements that hold what has changed are made anew.
import { writeFile } from 'node:fs/promises';
import { counted } from '../../../protocol/words';
import type { HostCall } from '../../host-call';
import { compose, IDENTITY, type Transform } from '../scene';
import type { Detail } from './marks';
import type { Model, ModelObject } from './model';
import { type Content, pack } from './pack';
import { Package } from './package';
import { Palettes } from './palettes';
import { type Edit, type Project, triangleCount, type Volume } from './project';
import { RewrittenMesh } from './rewrite-mesh';
import { isPartElement } from './slicer-parts';
import { editXml, type XmlEditor } from './xml';

export interface Changes {
  edits: Map<Volume, Edit>;
  /** Of the whole build. */
  transform: Transform;
  unit: string | null;
}

type Meshes = Map<ModelObject, RewrittenMesh>;

function modelEditor(
  model: Model,
  meshes: Meshes,
  palettes: Palettes,
  placing: Omit<Changes, 'edits'>,
): XmlEditor {
  let mesh: RewrittenMesh | undefined;
  let [sets, items] = [0, 0];
  return (name, { id = '' }) => {
    if (name === 'model' && placing.unit) return { attributes: { unit: placing.unit } };
    if (name === 'item' && placing.transform !== IDENTITY)
      return {
        attributes: { transform: compose(placing.transform, model.build[items++].transform).join(' ') },
      };
    if (name === 'colorgroup' || name === 'texture2dgroup') return palettes.used.get(Number(id))?.edit;
    if (name === 'object') [mesh, sets] = [meshes.get(model.objects.get(id.trim())!), 0];
    const own = mesh;
    if (!own) return undefined;
    if (name === 'vertices') return { keep: own.keptVertices, lines: (prefix) => own.vertexLines(prefix) };
    if (name === 'triangles') return { keep: 0, lines: (prefix) => own.triangleLines(prefix) };
    if (name !== 'triangleset') return undefined;
    const set = sets++;
    return { keep: 0, lines: (prefix) => own.setLines(prefix, set) };
  };
}

/** Slicers' settings hold ranges of triangles, and counts of them. */
function settingsEditor(
  { root, slicer }: Project,
  meshes: Meshes,
  modelAt: (path: string) => Model | undefined,
): XmlEditor {
  const componentsOf = (model?: Model, object?: ModelObject) =>
    (object?.components ?? []).map(({ path, object: id }) => {
      const home = path ? modelAt(path) : model;
      return { id, model: home, object: home?.objects.get(id) };
    });
  const growths = new Map<ModelObject | undefined, number>([[undefined, 0]]);
  const growthOf = (model?: Model, object?: ModelObject): number => {
    if (object && !growths.has(object)) {
      const before = object.corners.length / 3;
      // First, since an object that the build does not use was never checked for holding itself.
      growths.set(object, (meshes.get(object)?.triangleCount ?? before) - before);
      const inner = componentsOf(model, object).map((part) => growthOf(part.model, part.object));
      growths.set(
        object,
        inner.reduce((sum, growth) => sum + growth, growths.get(object)!),
      );
    }
    return growths.get(object)!;
  };

  let object: ModelObject | undefined;
  let growth = 0;
  return (name, { id = '', firstid, lastid, face_count: count }) => {
    if (name === 'object') {
      object = slicer.objects.get(id.trim())?.parts.length ? root.objects.get(id.trim()) : undefined;
      growth = growthOf(root, object);
    } else if (isPartElement(name)) {
      const range = firstid && object && meshes.get(object)?.ranges.get(Number(firstid));
      if (range) {
        growth = range[1] - range[0] - (Number(lastid) - Number(firstid));
        return { attributes: { firstid: String(range[0]), lastid: String(range[1]) } };
      }
      const component = componentsOf(root, object).find((inner) => inner.id === id.trim());
      growth = component ? growthOf(component.model, component.object) : growthOf(root, object);
    } else if (count && growth !== 0) {
      return { attributes: { face_count: String(Number(count) + growth) } };
    }
    return undefined;
  };
}

function warnOfLosses(
  call: HostCall,
  { files }: Project,
  { edits }: Changes,
  lost: Record<Detail, number>,
): void {
  const triangles = (count: number) => counted(count, ['changed triangle']);
  if (lost.paint > 0) {
    call.warn(
      `Brush strokes within ${triangles(lost.paint)} were lost: each has the paint that covered most of it.`,
    );
  }
  if (lost.layers > 0)
    call.warn(`Of the layered materials of ${triangles(lost.layers)}, only the top one is left.`);
  const attributes = [...edits.values()].flatMap(({ geometry }) => geometry.attributes);
  if (attributes.some(({ name }) => name === 'normal')) call.warn("3MF cannot hold the mesh's normals.");
  if (files.some((name) => /\.gcode$/i.test(name)))
    call.warn('The G-code in the project is still that of the old shape. Slice it again.');
}

export async function rewrite3mf(
  call: HostCall,
  project: Project,
  changes: Changes,
  file: string,
): Promise<void> {
  const { edits, transform } = changes;
  const unit = changes.unit === project.unit ? null : changes.unit;
  if (edits.size === 0 && transform === IDENTITY && !unit) return writeFile(file, project.bytes);

  const container = new Package(call, project.bytes);
  const meshes: Meshes = new Map();
  const editors = new Map<string, XmlEditor>();
  const lost = { paint: 0, layers: 0 };
  for (const [name, model] of project.models) {
    const palettes = new Palettes(model, edits);
    const earlier = meshes.size;
    for (const object of model.objects.values()) {
      const volumes = project.volumes.get(object) ?? [];
      if (volumes.some((volume) => edits.has(volume)))
        meshes.set(object, new RewrittenMesh(volumes, edits, palettes, lost));
    }
    const placing = { transform: model === project.root ? transform : IDENTITY, unit };
    if (meshes.size > earlier || unit || placing.transform !== IDENTITY)
      editors.set(name, modelEditor(model, meshes, palettes, placing));
  }
  const modelAt = (path: string) => project.models.get(container.find(path) ?? path);
  for (const name of meshes.size > 0 ? project.slicer.files : [])
    editors.set(name, settingsEditor(project, meshes, modelAt));
  warnOfLosses(call, project, changes, lost);

  const parts = [...container.entries.values()].map((entry): [string, Content] => {
    const editor = editors.get(entry.name);
    return [entry.name, editor ? { runs: editXml(container, entry.name, editor) } : { entry }];
  });
  const triangles = [...project.volumes.values()]
    .flat()
    .reduce((sum, volume) => sum + triangleCount((edits.get(volume) ?? volume).geometry), 0);
  // A closed mesh has half as many vertices as triangles.
  await writeFile(file, pack(call, parts, 1.5 * triangles));
}
