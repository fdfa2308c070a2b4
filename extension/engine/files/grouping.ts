// How the writers of glTF and 3MF take a mesh apart.
import type { MeshData } from '../../protocol/mesh-data';

/** The faces that have each label, in order. Without labels, all have `fallback`. */
export function groupFaces(
  faces: Iterable<number>,
  labels: Uint32Array,
  fallback: number,
): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (const face of faces) {
    const label = labels.length > 0 ? labels[face] : fallback;
    const group = groups.get(label);
    if (group) group.push(face);
    else groups.set(label, [face]);
  }
  return groups;
}

export interface Part {
  name: string | undefined;
  faces: number[];
  /** The mesh's vertices that it uses. */
  vertices: number[];
  /** Each of those vertices' place in `vertices`. It holds until the next part is taken. */
  places: Int32Array;
}

/** The parts of a mesh of triangles. */
export function* partsOf({ positions, corners, parts, faceParts }: MeshData): Generator<Part> {
  const places = new Int32Array(positions.length / 3).fill(-1);
  const allFaces = new Uint8Array(corners.length / 3).keys();
  if (faceParts.length === 0) {
    yield {
      name: parts.at(0),
      faces: [...allFaces],
      vertices: [...places.keys()],
      places: places.map((_, vertex) => vertex),
    };
    return;
  }
  for (const [part, faces] of groupFaces(allFaces, faceParts, 0)) {
    const vertices: number[] = [];
    for (const face of faces) {
      for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
        if (places[corners[corner]] < 0) places[corners[corner]] = vertices.push(corners[corner]) - 1;
      }
    }
    yield { name: parts[part], faces, vertices, places };
    for (const vertex of vertices) places[vertex] = -1;
  }
}
