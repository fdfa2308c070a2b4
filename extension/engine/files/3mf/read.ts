// 3MF: every item of the build, as one mesh in the root model's unit.
import type { HelperRole } from '../../../protocol/mesh';
import type { MeshInput, SourceDocument } from '../../documents/document';
import type { HostCall } from '../../host-call';
import { checkLimit, LIMITS } from '../limits';
import { quoted, refuse } from '../refuse';
import { compose, IDENTITY, type Transform } from '../scene';
import { ProjectDocument } from './document';
import { type Model, type ModelObject, readModel, type Reference } from './model';
import { Package } from './package';
import type { Instance, Volume } from './project';
import { Properties } from './properties';
import { readSlicerParts, type SlicerObject, type SlicerPart, type SlicerParts } from './slicer-parts';
import { sliceOf, startsOf } from './volumes';

const UNITS = ['micron', 'millimeter', 'centimeter', 'inch', 'foot', 'meter'];

const ROLES_OF_TYPES = new Map<string, HelperRole>([
  ['support', 'support'],
  ['solidsupport', 'support'],
  ['other', 'other'],
]);

/** What an object takes from those that hold it. */
interface Context {
  transform: Transform;
  item: number;
  name?: string;
  role?: HelperRole;
  /** The slicer's entry for the component, whose word counts for more than the object's own. */
  part?: SlicerPart;
}

/** Two components may have one object, so their order tells them apart where it can. */
function partAt(listed: SlicerObject | undefined, index: number, id: string): SlicerPart | undefined {
  const parts = listed?.parts ?? [];
  return parts.at(index)?.id === id ? parts[index] : parts.find((part) => part.id === id);
}

class BuildReader {
  readonly instances: Instance[] = [];
  readonly models = new Map<string, Model>();
  readonly volumes = new Map<ModelObject, Volume[]>();
  readonly properties: Properties;
  private readonly ancestors = new Set<ModelObject>();
  private visits = 0;

  constructor(
    private readonly call: HostCall,
    private readonly container: Package,
    private readonly rootName: string,
    private readonly slicer: SlicerParts,
  ) {
    this.properties = new Properties(call, container);
  }

  async modelAt(path: string): Promise<Model> {
    const name = this.container.find(path) ?? path;
    if (!this.models.has(name)) {
      const model = await readModel(this.container, name);
      await this.properties.loadTextures(model);
      this.models.set(name, model);
    }
    return this.models.get(name)!;
  }

  /** Each placed volume is named by the slicer, or as its object, or else as the nearest object that holds it. */
  async place(from: Model, reference: Reference, outer: Context): Promise<void> {
    const model = reference.path ? await this.modelAt(reference.path) : from;
    const object =
      model.objects.get(reference.object) ??
      refuse(`refers to object ${quoted(reference.object)}, which ${quoted(model.path)} does not have`);
    if (this.ancestors.has(object))
      refuse(`object ${quoted(object.id)} of ${quoted(model.path)} is a component of itself`);
    checkLimit(this.ancestors.add(object).size, LIMITS.depth, 'or more levels of components');
    checkLimit(++this.visits, LIMITS.instances, 'or more instances');

    const listed = model.path === this.rootName ? this.slicer.objects.get(object.id) : undefined;
    const context: Context = {
      transform: compose(outer.transform, reference.transform),
      item: outer.item,
      name: outer.part?.name || object.name || listed?.name || outer.name,
      role: outer.part ? outer.part.role : (outer.role ?? ROLES_OF_TYPES.get(object.type)),
    };
    if (object.positions.length > 0) this.placeMesh(model, object, context, listed);
    for (const [index, component] of object.components.entries())
      await this.place(model, component, { ...context, part: partAt(listed, index, component.object) });
    this.ancestors.delete(object);
  }

  private placeMesh(model: Model, object: ModelObject, context: Context, listed?: SlicerObject): void {
    if (!this.volumes.has(object)) this.volumes.set(object, this.divide(model, object, listed?.parts ?? []));
    const volumes = this.volumes.get(object)!;
    const parts = new Map(listed?.parts.map((part) => [part.range?.[0], part]));
    for (const volume of volumes) {
      const part = parts.get(volume.first);
      const name = (volumes.length > 1 && part?.name) || context.name || `object ${object.id}`;
      const { transform, item } = context;
      this.instances.push({ volume, transform, item, name, role: part?.role ?? context.role });
    }
    checkLimit(this.instances.length, LIMITS.instances, 'or more instances');
  }

  private divide(model: Model, object: ModelObject, parts: SlicerPart[]): Volume[] {
    const whole = this.properties.geometryOf(model, object);
    const starts = startsOf(parts, object.corners.length / 3);
    if (starts) {
      return starts
        .slice(0, -1)
        .map((first, at) => ({ model, object, first, geometry: sliceOf(whole, first, starts[at + 1]) }));
    }
    this.call.warn(
      `The slicer's parts of object ${quoted(object.id)} do not fit its mesh, so it is read as one.`,
    );
    parts.length = 0;
    return [{ model, object, first: 0, geometry: whole }];
  }
}

/** The objects that are no component of another. */
function looseObjects({ objects }: Model): Reference[] {
  const used = new Set(
    [...objects.values()].flatMap(({ components }) =>
      components.map(({ object, path }) => (path ? '' : object)),
    ),
  );
  return [...objects.keys()].filter((id) => !used.has(id)).map((object) => ({ object, transform: IDENTITY }));
}

export async function read3mf(
  call: HostCall,
  bytes: Uint8Array,
): Promise<MeshInput & { document: SourceDocument }> {
  const container = new Package(call, bytes);
  const rootName = await container.rootModel();
  const slicer = await readSlicerParts(call, container);
  const reader = new BuildReader(call, container, rootName, slicer);
  const root = await reader.modelAt(rootName);
  for (const [item, reference] of (root.build.length > 0 ? root.build : looseObjects(root)).entries())
    await reader.place(root, reference, { transform: IDENTITY, item });

  const { instances, properties, models, volumes } = reader;
  const skipped = [...new Set([...models.values()].flatMap((model) => [...model.skipped]))].join(' and ');
  if (instances.length === 0)
    refuse(
      skipped ? `holds only ${skipped}, which Mesh Lens does not read` : 'is empty: its build holds no mesh',
    );
  if (skipped) call.warn(`Left out the model's ${skipped}.`);
  if (root.build.length === 0)
    call.warn('The build is empty, so every object is shown where it was modelled.');
  if (instances.every(({ role }) => role)) {
    call.warn('It holds only supports or other helper parts, so those are shown as the model.');
    for (const instance of instances) instance.role = undefined;
  }
  const unit = UNITS.find((name) => name === root.unit.toLowerCase()) ?? null;
  if (!unit) call.warn(`The unit ${quoted(root.unit)} is not one of 3MF's.`);

  const document = new ProjectDocument({
    bytes,
    files: [...container.entries.values()].map(({ name }) => name),
    root,
    models,
    slicer,
    volumes,
    instances,
    materials: properties.materials,
    textures: properties.textureList.textures,
    unit,
  });
  return { ...(await document.flatten()), document };
}
