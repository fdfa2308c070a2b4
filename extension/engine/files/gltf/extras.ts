// What a file has and its flattened mesh lacks.
import type { GLTF } from '@gltf-transform/core';
import { quoted } from '../refuse';
import { DRACO } from './draco';
import { hasUnplacedTextures } from './materials';
import { MESHOPT } from './meshopt';
import { meshNodesOf } from './nodes';
import { isSurface } from './primitives';
import { primitivesIn } from './references';

const COMPRESSION = [DRACO, ...MESHOPT];

/** These are either in the flattened mesh, or named in other words. */
const ACCOUNTED_FOR =
  /_(texture_|materials_|lights_|mesh_quantization|mesh_gpu_instancing|accessor_float64|animation_)/;

const hasExtras = (value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  Object.entries(value).some(([key, inner]) => (key === 'extras' ? inner !== undefined : hasExtras(inner)));

export function extrasOf(json: GLTF.IGLTF): string[] {
  const { nodes = [], meshes = [], materials = [], scenes = [], extensionsUsed: used = [] } = json;
  const shown = meshNodesOf(json);
  const shownMeshes = new Set(shown.map(({ mesh }) => mesh));
  const primitives = primitivesIn(json);
  const attributes = primitives.flatMap((primitive) => Object.entries(primitive.attributes));
  const has = (pattern: RegExp) => attributes.some(([semantic]) => pattern.test(semantic));
  const others = used.filter((name) => !ACCOUNTED_FOR.test(name) && !COMPRESSION.includes(name));
  const kinds = {
    'node tree': nodes.some(({ children, mesh }) => children?.length || mesh === undefined),
    pivots: new Set(shown.map(({ transform }) => transform.join())).size > 1,
    instancing: shown.length > shownMeshes.size || shown.some(({ instances }) => instances),
    'other scenes': scenes.length > 1,
    'meshes that are in no scene': scenes.length <= 1 && shownMeshes.size < meshes.length,
    cameras: json.cameras?.length,
    lights: used.some((name) => name.includes('_lights_')),
    animations: json.animations?.length,
    skins: json.skins?.length,
    'morph targets': primitives.some(({ targets }) => targets?.length),
    tangents: has(/^TANGENT$/),
    'second UVs': has(/^TEXCOORD_[1-9]/),
    'second colours': has(/^COLOR_[1-9]/),
    'custom vectors': attributes.some(
      ([name, at]) => name[0] === '_' && json.accessors?.[at]?.type !== 'SCALAR',
    ),
    'lines and points': primitives.some(isSurface) && !primitives.every(isSurface),
    'material extensions': used.some((name) => /_materials_(?!unlit)/.test(name)),
    'textures with a placement of their own': materials.some(hasUnplacedTextures),
    'strengths of maps': materials.some(
      (each) => (each.normalTexture?.scale ?? 1) !== 1 || (each.occlusionTexture?.strength ?? 1) !== 1,
    ),
    extras: hasExtras(json),
    copyright: json.asset.copyright,
    compression: used.some((name) => COMPRESSION.includes(name)),
    [`data of ${others.slice(0, 4).map(quoted).join(', ')}${others.length > 4 ? ' and more' : ''}`]:
      others.length,
  };
  return Object.entries(kinds).flatMap(([kind, present]) => (present ? kind : []));
}
