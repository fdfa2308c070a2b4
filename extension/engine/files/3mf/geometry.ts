import type { MeshId } from '../../../protocol/mesh';
import type { AttributeData } from '../../../protocol/mesh-data';
import type { Result } from '../../../protocol/operations';
import type { HostCall } from '../../host-call';
import type { Geometry } from '../scene';

function onCorners(attribute: AttributeData, corners: Uint32Array): AttributeData {
  const { domain, width, values } = attribute;
  const moved = new Float32Array(width * corners.length);
  corners.forEach((vertex, corner) => {
    const row = domain === 'vertex' ? vertex : Math.floor(corner / 3);
    for (let k = 0; k < width; k++) moved[width * corner + k] = values[width * row + k];
  });
  return { ...attribute, domain: 'corner', values: moved };
}

/** A mesh of triangles that the engine holds, with its colours and UVs on corners, where 3MF has them. */
export async function geometryOf(call: HostCall, mesh: MeshId): Promise<Geometry> {
  const { data } = await call.run<Result<'toData'>>('toData', { mesh, layout: 'own' });
  const { positions, corners, faceMaterials } = data;
  const attributes = data.attributes.map((attribute) =>
    ['color', 'uv'].includes(attribute.name) && attribute.domain !== 'corner'
      ? onCorners(attribute, corners)
      : attribute,
  );
  return { positions, corners, faceMaterials, attributes };
}
