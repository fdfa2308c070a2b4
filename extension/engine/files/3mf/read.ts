// 3MF: every item of the build, as one mesh in the root model's unit.
import type { MeshData } from '../../../protocol/mesh-data';
import type { HostCall } from '../../host-call';
import { checkLimit, LIMITS } from '../limits';
import { quoted, refuse } from '../refuse';
import { compose, flatten, type Geometry, IDENTITY, type Placement, type Transform } from '../scene';
import { type Model, type ModelObject, readModel, type Reference } from './model';
import { Package } from './package';
import { Properties } from './properties';

const UNITS = ['micron', 'millimeter', 'centimeter', 'inch', 'foot', 'meter'];

class BuildReader {
  readonly placements: Placement[] = [];
  readonly parts: string[] = [];
  readonly models = new Map<string, Model>();
  readonly properties: Properties;
  private readonly geometries = new Map<ModelObject, Geometry>();
  private readonly ancestors = new Set<ModelObject>();
  private visits = 0;

  constructor(
    call: HostCall,
    private readonly container: Package,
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

  /** Each placed mesh is a part, named as its object or else as the nearest that holds it. */
  async place(from: Model, reference: Reference, outer: Transform, outerName?: string): Promise<void> {
    const model = reference.path ? await this.modelAt(reference.path) : from;
    const object =
      model.objects.get(reference.object) ??
      refuse(`refers to object ${quoted(reference.object)}, which ${quoted(model.path)} does not have`);
    if (this.ancestors.has(object))
      refuse(`object ${quoted(object.id)} of ${quoted(model.path)} is a component of itself`);
    checkLimit(this.ancestors.add(object).size, LIMITS.depth, 'or more levels of components');
    checkLimit(++this.visits, LIMITS.instances, 'or more instances');

    const transform = compose(outer, reference.transform);
    const name = object.name || outerName;
    if (object.positions.length > 0) {
      if (!this.geometries.has(object))
        this.geometries.set(object, this.properties.geometryOf(model, object));
      this.placements.push({
        geometry: this.geometries.get(object)!,
        transform,
        part: this.parts.push(name ?? `object ${object.id}`) - 1,
      });
    }
    for (const component of object.components) await this.place(model, component, transform, name);
    this.ancestors.delete(object);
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

export async function read3mf(call: HostCall, bytes: Uint8Array): Promise<Omit<MeshData, 'faceStarts'>> {
  const container = new Package(call, bytes);
  const reader = new BuildReader(call, container);
  const root = await reader.modelAt(await container.rootModel());
  for (const item of root.build.length > 0 ? root.build : looseObjects(root))
    await reader.place(root, item, IDENTITY);

  const { placements, parts, properties, models } = reader;
  const skipped = [...new Set([...models.values()].flatMap((model) => [...model.skipped]))].join(' and ');
  if (placements.length === 0)
    refuse(
      skipped ? `holds only ${skipped}, which Mesh Lens does not read` : 'is empty: its build holds no mesh',
    );
  if (skipped) call.warn(`Left out the model's ${skipped}.`);
  if (root.build.length === 0)
    call.warn('The build is empty, so every object is shown where it was modelled.');
  const unit = UNITS.find((name) => name === root.unit.toLowerCase()) ?? null;
  if (!unit) call.warn(`The unit ${quoted(root.unit)} is not one of 3MF's.`);
  return {
    ...flatten(placements),
    parts,
    partSolids: Uint32Array.from(parts.keys()),
    materials: properties.materials,
    textures: properties.textureList.textures,
    unit,
  };
}
