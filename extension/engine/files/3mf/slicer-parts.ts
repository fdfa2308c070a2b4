// How slicers divide an object into parts. PrusaSlicer gives each a range of the object's triangles, and Bambu Studio
// and Orca name one of its components.
import { EngineError } from '../../../protocol/errors';
import type { HelperRole } from '../../../protocol/mesh';
import type { HostCall } from '../../host-call';
import type { Attributes, Package } from './package';

export interface SlicerPart {
  /** Of the component's object. */
  id?: string;
  /** The first and the last of its triangles. */
  range?: [number, number];
  name?: string;
  /** None for a part of the model. */
  role?: HelperRole;
}

export interface SlicerObject {
  name?: string;
  parts: SlicerPart[];
}

export interface SlicerParts {
  /** The parts of the package that say this. */
  files: string[];
  /** By the id in the root model. */
  objects: Map<string, SlicerObject>;
}

const FILES = ['Metadata/Slic3r_PE_model.config', 'Metadata/model_settings.config'];

const ROLES = new Map<string | undefined, HelperRole>([
  ['NegativeVolume', 'negative'],
  ['ParameterModifier', 'modifier'],
  ['SupportBlocker', 'supportBlocker'],
  ['SupportEnforcer', 'supportEnforcer'],
  ['negative_part', 'negative'],
  ['modifier_part', 'modifier'],
  ['support_blocker', 'supportBlocker'],
  ['support_enforcer', 'supportEnforcer'],
]);

export const isPartElement = (name: string) => name === 'volume' || name === 'part';

async function readObjects(container: Package, file: string): Promise<Map<string, SlicerObject>> {
  const objects = new Map<string, SlicerObject>();
  let object: SlicerObject | undefined;
  let part: SlicerPart | undefined;
  const open = (name: string, { id, firstid, lastid, subtype, key, value }: Attributes) => {
    if (name === 'object') objects.set(id?.trim() ?? '', (object = { parts: [] }));
    if (!object) return;
    if (isPartElement(name)) {
      const range: SlicerPart['range'] = firstid ? [Number(firstid), Number(lastid)] : undefined;
      object.parts.push((part = { id: id?.trim(), range, role: ROLES.get(subtype) }));
    }
    if (key === 'name') (part ?? object).name = value;
    if (part && (key === 'volume_type' || key === 'part_type')) part.role = ROLES.get(value);
    // Older projects say only this.
    if (part && key === 'modifier' && value === '1') part.role ??= 'modifier';
  };
  const close = (name: string) => {
    if (name === 'object') object = undefined;
    if (isPartElement(name)) part = undefined;
  };
  await container.parseXml(file, { open, close });
  return objects;
}

/** Settings that cannot be read leave the model as the core specification has it. */
export async function readSlicerParts(call: HostCall, container: Package): Promise<SlicerParts> {
  const all: SlicerParts = { files: [], objects: new Map() };
  for (const file of FILES.flatMap((name) => container.find(name) ?? [])) {
    try {
      for (const [id, object] of await readObjects(container, file))
        if (!all.objects.has(id)) all.objects.set(id, object);
      all.files.push(file);
    } catch (error) {
      if (!(error instanceof EngineError) || error.kind !== 'input') throw error;
      call.warn(
        `The slicer's settings were not read, so its helper parts may count as solid: ${error.message}.`,
      );
    }
  }
  return all;
}
