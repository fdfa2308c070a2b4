import { writeFile } from 'node:fs/promises';
import {
  Document,
  type GLTF,
  Logger,
  type Material,
  NodeIO,
  type Primitive,
  type TextureInfo,
  type vec3,
  type vec4,
} from '@gltf-transform/core';
import {
  EXTTextureAVIF,
  EXTTextureWebP,
  KHRMaterialsUnlit,
  KHRTextureBasisu,
} from '@gltf-transform/extensions';
import { EngineError } from '../../../protocol/errors';
import { type AttributeData, type MeshData, NO_MATERIAL } from '../../../protocol/mesh-data';
import { groupFaces, type Part, partsOf } from '../grouping';
import { LIMITS } from '../limits';
import { keptTextures } from '../losses';
import { normalise } from '../scene';
import { flipV, MODES, NEAREST, toLinear, WRAP_CODES } from './conventions';

const IMAGE_EXTENSIONS = new Map(
  Object.entries({
    'image/webp': EXTTextureWebP,
    'image/avif': EXTTextureAVIF,
    'image/ktx2': KHRTextureBasisu,
  }),
);

function addMaterials(document: Document, data: MeshData): Material[] {
  const images = new Map(
    [...keptTextures('glb', data)].map((index) => {
      const { name, mimeType, bytes } = data.textures[index];
      const extension = IMAGE_EXTENSIONS.get(mimeType);
      if (extension)
        document
          .createExtension<EXTTextureWebP | EXTTextureAVIF | KHRTextureBasisu>(extension)
          .setRequired(true);
      return [index, document.createTexture(name).setMimeType(mimeType).setImage(bytes)];
    }),
  );
  const imageAt = (index = -1) => images.get(index) ?? null;
  const sample = (info: TextureInfo | null, index = -1) => {
    if (!info) return;
    const { wrapU, wrapV, nearest } = data.textures[index];
    info
      .setWrapS(WRAP_CODES[wrapU])
      .setWrapT(WRAP_CODES[wrapV])
      .setMagFilter(nearest ? NEAREST : null);
  };
  return data.materials.map((source) => {
    const material = document
      .createMaterial(source.name)
      .setBaseColorFactor(source.color.map(toLinear) as vec4)
      .setEmissiveFactor(source.emissive.map(toLinear) as vec3)
      .setMetallicFactor(source.metallic)
      .setRoughnessFactor(source.roughness)
      .setAlphaMode(source.alphaMode.toUpperCase() as GLTF.MaterialAlphaMode)
      .setAlphaCutoff(source.alphaCutoff)
      .setDoubleSided(source.doubleSided)
      .setBaseColorTexture(imageAt(source.colorTexture))
      .setNormalTexture(imageAt(source.normalTexture))
      .setMetallicRoughnessTexture(imageAt(source.metallicRoughnessTexture))
      .setOcclusionTexture(imageAt(source.occlusionTexture))
      .setEmissiveTexture(imageAt(source.emissiveTexture));
    sample(material.getBaseColorTextureInfo(), source.colorTexture);
    sample(material.getNormalTextureInfo(), source.normalTexture);
    sample(material.getMetallicRoughnessTextureInfo(), source.metallicRoughnessTexture);
    sample(material.getOcclusionTextureInfo(), source.occlusionTexture);
    sample(material.getEmissiveTextureInfo(), source.emissiveTexture);
    if (source.unlit)
      material.setExtension('KHR_materials_unlit', document.createExtension(KHRMaterialsUnlit).createUnlit());
    return material;
  });
}

/** The attribute's glTF name and values at the part's vertices, or nothing if glTF cannot hold them. */
function convert(
  { name, domain, width, values }: AttributeData,
  { vertices }: Part,
): [string, Float32Array<ArrayBuffer>] | undefined {
  if (domain !== 'vertex') return undefined;
  const own = new Float32Array(vertices.length * width).map(
    (_, at) => values[vertices[Math.floor(at / width)] * width + (at % width)],
  );
  if (name === 'color') return ['COLOR_0', own.map(toLinear)];
  if (name === 'uv') return ['TEXCOORD_0', own.map(flipV)];
  // glTF has no NaN. A part in which every value is missing never had the property.
  if (name !== 'normal')
    return width === 1 && !own.every(Number.isNaN)
      ? [`_${name}`, own.map((value) => (Number.isFinite(value) ? value : 0))]
      : undefined;

  if (own.every((value) => value === 0)) return undefined;
  normalise(own);
  // Nor may a normal be zero.
  for (let at = 0; at < own.length; at += 3) if (!own[at] && !own[at + 1] && !own[at + 2]) own[at + 2] = 1;
  return ['NORMAL', own];
}

/** A node for each part, with a primitive for each of its materials. */
function buildDocument(data: MeshData, origin: vec3): Document {
  const document = new Document().setLogger(new Logger(Logger.Verbosity.SILENT));
  document.getRoot().getAsset().generator = 'Mesh Lens';
  const buffer = document.createBuffer();
  const scene = document.createScene();
  document.getRoot().setDefaultScene(scene);
  const materials = addMaterials(document, data);
  const accessorOf = (values: Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>, width: number) =>
    document
      .createAccessor(undefined, buffer)
      .setArray(values)
      .setType(width === 1 ? 'SCALAR' : (`VEC${width}` as GLTF.AccessorType));

  for (const part of partsOf(data)) {
    const { vertices, places } = part;
    const positions = new Float32Array(3 * vertices.length).map(
      (_, at) => data.positions[3 * vertices[Math.floor(at / 3)] + (at % 3)] - origin[at % 3],
    );
    const accessors = new Map([['POSITION', accessorOf(positions, 3)]]);
    for (const attribute of data.attributes) {
      const converted = convert(attribute, part);
      if (converted) accessors.set(converted[0], accessorOf(converted[1], attribute.width));
    }
    const mesh = document.createMesh(part.name);
    const addPrimitive = (): Primitive => {
      const primitive = document.createPrimitive();
      accessors.forEach((accessor, semantic) => primitive.setAttribute(semantic, accessor));
      mesh.addPrimitive(primitive);
      return primitive;
    };
    if (part.faces.length === 0) addPrimitive().setMode(MODES.points);
    for (const [material, faces] of groupFaces(part.faces, data.faceMaterials, NO_MATERIAL)) {
      const indices = new Uint32Array(3 * faces.length).map(
        (_, at) => places[data.corners[3 * faces[Math.floor(at / 3)] + (at % 3)]],
      );
      addPrimitive()
        .setIndices(accessorOf(indices, 1))
        .setMaterial(materials[material] ?? null);
    }
    scene.addChild(document.createNode(part.name).setMesh(mesh).setTranslation(origin));
  }
  return document;
}

/**
 * `data` has the layout `split`. Coordinates that do not fit floats are stored about a vertex of the mesh, whose
 * place the nodes hold in full. A .gltf file embeds everything, so that it needs no side files.
 */
export async function writeGltf(
  data: MeshData,
  { format, fitsFloat }: { format: 'gltf' | 'glb'; fitsFloat: boolean },
  file: string,
): Promise<void> {
  const arrays = [
    data.corners,
    ...data.attributes.map(({ values }) => values),
    ...data.textures.map(({ bytes }) => bytes),
  ];
  const size = arrays.reduce((sum, { byteLength }) => sum + byteLength, 4 * data.positions.length);
  // A .gltf file holds its data as Base64, which takes four characters for three bytes.
  if (size > (format === 'glb' ? LIMITS.fileBytes : 0.7 * LIMITS.textBytes)) {
    throw new EngineError(
      'usage',
      `the mesh is too large for a .${format} file. Save it as ${format === 'glb' ? '.ply' : '.glb or .ply'}`,
    );
  }
  const document = buildDocument(data, fitsFloat ? [0, 0, 0] : ([...data.positions.subarray(0, 3)] as vec3));
  const io = new NodeIO()
    .setLogger(document.getLogger())
    .registerExtensions([KHRMaterialsUnlit, ...IMAGE_EXTENSIONS.values()]);
  if (format === 'glb') return writeFile(file, await io.writeBinary(document));

  const { json, resources } = await io.writeJSON(document);
  for (const resource of [...(json.buffers ?? []), ...(json.images ?? [])]) {
    const type = 'mimeType' in resource ? resource.mimeType : 'application/octet-stream';
    resource.uri = `data:${type};base64,${Buffer.from(resources[resource.uri!]).toString('base64')}`;
  }
  return writeFile(file, JSON.stringify(json, undefined, 2));
}
