// A 3MF project on its way through steps. Its pieces are its volumes, so each solid is worked on alone.
import { countHelpers, HELPER_ROLES } from '../../../protocol/helper-parts';
import type { HelperPart, MeshId, MeshInfo } from '../../../protocol/mesh';
import type { Result } from '../../../protocol/operations';
import type { Highlight } from '../../../protocol/operations/inspect';
import type { MeshInput, Piece, SourceDocument } from '../../documents/document';
import type { HostCall } from '../../host-call';
import { plainMaterial } from '../materials';
import { compose, flatten, IDENTITY, type Transform } from '../scene';
import { geometryOf } from './geometry';
import { boundsOf, shapesOf } from './helper-shapes';
import { marksOf } from './marks';
import { type ItemPart, subtractNegatives } from './negative-parts';
import { isClosed } from './objects';
import { isPaint } from './paint';
import { type Edit, type Instance, type Project, triangleCount, type Volume } from './project';
import { type Changes, rewrite3mf } from './rewrite';

/** The other files of a package, by the first pattern that their names match. Null where nothing is lost with them. */
const FILE_KINDS: [RegExp, string | null][] = [
  [/\/$|\.(rels|model)$|^\[Content_Types\]\.xml$/i, null],
  [/(^|\/)(Metadata|Thumbnails?)\/.*\.(png|jpe?g)$|thumbnail/i, 'thumbnails'],
  [/\.(png|jpe?g)$/i, null],
  [/^(Metadata|Cura)\//i, 'slicer settings'],
  [/^/, 'attachments'],
];

export class ProjectDocument implements SourceDocument {
  readonly formats = ['3mf'] as const;

  constructor(
    private readonly project: Project,
    private readonly changes: Changes = { edits: new Map(), transform: IDENTITY, unit: project.unit },
  ) {}

  extras(): string[] {
    const { instances, files } = this.project;
    const models = [...this.project.models.values()];
    const kinds = [
      models.some(({ extras }) => extras.some((own) => Object.keys(own).some(isPaint))) && 'painted faces',
      ...instances.map(({ role }) => role && role !== 'negative' && `${HELPER_ROLES[role].noun}s`),
      models.some(({ hasMetadata }) => hasMetadata) && 'metadata',
      ...files
        .filter((name) => !this.project.models.has(name))
        .map((name) => FILE_KINDS.find(([pattern]) => pattern.test(name))![1]),
    ];
    return [...new Set(kinds.filter((kind) => typeof kind === 'string'))];
  }

  pieces(): Promise<Piece[]> {
    const pieces = [...this.solids()].map(([volume, instances]): Piece => {
      const { name } = instances[0];
      const data = () => {
        const { table, ofFace } = marksOf(volume);
        const { geometry, marks } = this.changes.edits.get(volume) ?? { ...volume, marks: ofFace };
        const materials = table.length > 1 ? table.map((_, mark) => plainMaterial(`mark ${mark}`)) : [];
        return { ...geometry, parts: [name], materials, faceMaterials: marks, unit: this.changes.unit };
      };
      const openByIndex = !isClosed((this.changes.edits.get(volume) ?? volume).geometry.corners);
      return {
        name,
        openByIndex,
        placements: instances.map((instance) => this.partOf(instance).transform),
        data,
      };
    });
    return Promise.resolve(pieces);
  }

  async withPieces(call: HostCall, meshes: (MeshInfo | undefined)[]): Promise<SourceDocument> {
    const edits = new Map(this.changes.edits);
    for (const [index, volume] of [...this.solids().keys()].entries()) {
      const mesh = meshes[index];
      if (mesh) edits.set(volume, await editOf(call, volume, mesh));
    }
    return new ProjectDocument(this.project, { ...this.changes, edits });
  }

  placed(transform: Transform, unit: string | null): SourceDocument | undefined {
    // Only the items of a build can be moved.
    if (this.project.root.build.length === 0) return undefined;
    const moves = transform.some((value, at) => value !== IDENTITY[at]);
    return new ProjectDocument(this.project, {
      edits: this.changes.edits,
      transform: compose(moves ? transform : IDENTITY, this.changes.transform),
      unit: unit ?? this.changes.unit,
    });
  }

  flatten(): Promise<MeshInput> {
    return Promise.resolve(this.dataOf(this.partsWhere((role) => !role)));
  }

  /** Other formats, and the steps that flatten, know only one surface. */
  async standalone(call: HostCall, flattened: MeshId): Promise<MeshId> {
    const parts = this.partsWhere((role) => !role);
    const negatives = this.partsWhere((role) => role === 'negative');
    if (negatives.length === 0) {
      if (parts.length === 1) return flattened;
      return (await call.run<{ mesh: MeshInfo }>('oneSurface', { mesh: flattened })).mesh.id;
    }
    const data = { ...this.dataOf(await subtractNegatives(call, parts, negatives)), partSolids: undefined };
    call.warn(
      `Subtracted ${countHelpers(negatives.map(() => ({ role: 'negative' })))[0]}, as a slicer would.`,
    );
    return (await call.run<Result<'fromData'>>('fromData', { data })).mesh.id;
  }

  helpers(): HelperPart[] {
    return this.project.instances.flatMap((instance) => {
      const { name, role } = instance;
      return role ? [{ name, role, bounds: boundsOf(this.partOf(instance)) }] : [];
    });
  }

  helperShapes(): Highlight[] {
    return shapesOf(this.partsWhere((role) => !!role));
  }

  write(call: HostCall): Promise<(file: string) => Promise<void>> {
    return Promise.resolve((file) => rewrite3mf(call, this.project, this.changes, file));
  }

  /** The volumes that are part of the model, with the places where they are that. */
  private solids(): Map<Volume, Instance[]> {
    const solids = new Map<Volume, Instance[]>();
    for (const instance of this.project.instances) {
      const { volume, role } = instance;
      if (role || triangleCount(volume.geometry) === 0) continue;
      if (!solids.get(volume)?.push(instance)) solids.set(volume, [instance]);
    }
    return solids;
  }

  private partOf({ volume, transform, name, item }: Instance): ItemPart {
    const { geometry } = this.changes.edits.get(volume) ?? volume;
    return { geometry, transform: compose(this.changes.transform, transform), part: 0, name, item };
  }

  private partsWhere(has: (role: Instance['role']) => boolean): ItemPart[] {
    return this.project.instances
      .filter(({ role }) => has(role))
      .map((instance) => ({ ...this.partOf(instance), sets: this.setsOf(instance) }));
  }

  /** A face that is in several sets is shown in the first, and one in none under the object's name. */
  private setsOf({ volume, name }: Instance): ItemPart['sets'] {
    if (volume.object.sets.length === 0) return undefined;
    const { table, ofFace } = marksOf(volume);
    const marks = this.changes.edits.get(volume)?.marks ?? ofFace;
    const numbers = new Map<number | undefined, number>();
    const numberOf = (set?: number) => numbers.get(set) ?? numbers.set(set, numbers.size).size - 1;
    const sets = marks.map((mark) => numberOf(table[mark].sets.at(0)));
    const names = [...numbers.keys()].map((set) => (set === undefined ? name : volume.object.sets[set].name));
    return names.length > 1 ? { names, ofFace: sets } : undefined;
  }

  private dataOf(parts: ItemPart[]): MeshInput {
    const scene = flatten(parts);
    const names: string[] = [];
    const solids: number[] = [];
    let first = 0;
    for (const [solid, { name, sets, geometry }] of parts.entries()) {
      const own = scene.faceParts.subarray(first, (first += triangleCount(geometry)));
      own.fill(names.length);
      sets?.ofFace.forEach((set, face) => (own[face] += set));
      for (const part of sets?.names ?? [name]) solids[names.push(part) - 1] = solid;
    }
    const { materials, textures } = this.project;
    const partSolids = parts.length > 1 ? Uint32Array.from(solids) : undefined;
    return { ...scene, parts: names, partSolids, materials, textures, unit: this.changes.unit };
  }
}

async function editOf(call: HostCall, volume: Volume, mesh: MeshInfo): Promise<Edit> {
  const { table } = marksOf(volume);
  const geometry = await geometryOf(call, mesh.id);
  const marks = new Uint32Array(triangleCount(geometry)).map((_, face) =>
    geometry.faceMaterials[face] < table.length ? geometry.faceMaterials[face] : 0,
  );
  return { geometry: { ...geometry, faceMaterials: marks.map((mark) => table[mark].material) }, marks };
}
