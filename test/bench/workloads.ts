// The meshes of the benchmarks, made by Loop subdivision of public scans.
import type { Bound } from '../support/engine';
import { modelAt } from '../support/files';

export interface Arrays {
  positions: Float32Array;
  corners: Uint32Array;
}

export const WORKLOADS = {
  closed: { model: 'igea.ply', levels: 1 },
  open: { model: 'stanford-bunny.obj', levels: 2 },
  large: { model: 'igea.ply', levels: 3 },
};

export type Workload = keyof typeof WORKLOADS;

/** Numbers the edges. Each vertex keeps a list of the edges of which it is the lower end. */
function findEdges({ positions, corners }: Arrays) {
  const latest = new Int32Array(positions.length / 3).fill(-1);
  const earlier = new Int32Array(corners.length);
  const higherEnd = new Uint32Array(corners.length);
  const uses = new Uint8Array(corners.length);
  const edgeOf = new Uint32Array(corners.length);
  let count = 0;
  for (let corner = 0; corner < corners.length; corner++) {
    const a = corners[corner];
    const b = corners[corner % 3 === 2 ? corner - 2 : corner + 1];
    const [low, high] = [Math.min(a, b), Math.max(a, b)];
    let edge = latest[low];
    while (edge >= 0 && higherEnd[edge] !== high) edge = earlier[edge];
    if (edge < 0) {
      edge = count++;
      earlier[edge] = latest[low];
      latest[low] = edge;
      higherEnd[edge] = high;
    }
    uses[edge]++;
    edgeOf[corner] = edge;
  }
  return { count, uses, edgeOf };
}

/** Loop 1987, with Warren's weights, for meshes whose edges have one or two triangles. */
export function subdivided(mesh: Arrays): Arrays {
  const { positions: old, corners } = mesh;
  const vertices = old.length / 3;
  const { count, uses, edgeOf } = findEdges(mesh);
  const positions = new Float32Array(3 * (vertices + count));
  const addTo = (target: number, vertex: number, weight: number) => {
    for (let axis = 0; axis < 3; axis++) positions[3 * target + axis] += weight * old[3 * vertex + axis];
  };
  const forEachCorner = (visit: (edge: number, a: number, b: number, opposite: number) => void) => {
    for (let first = 0; first < corners.length; first += 3) {
      for (let k = 0; k < 3; k++) {
        visit(
          edgeOf[first + k],
          corners[first + k],
          corners[first + ((k + 1) % 3)],
          corners[first + ((k + 2) % 3)],
        );
      }
    }
  };

  const valence = new Uint16Array(vertices);
  const onBoundary = new Uint8Array(vertices);
  forEachCorner((edge, a, b) => {
    valence[a]++;
    if (uses[edge] === 1) onBoundary[a] = onBoundary[b] = 1;
  });
  const ownWeight = new Float32Array(vertices).fill(1);
  const pull = (vertex: number, neighbour: number, weight: number) => {
    addTo(vertex, neighbour, weight);
    ownWeight[vertex] -= weight;
  };
  forEachCorner((edge, a, b, opposite) => {
    const inner = uses[edge] > 1;
    addTo(vertices + edge, a, inner ? 3 / 16 : 1 / 2);
    addTo(vertices + edge, b, inner ? 3 / 16 : 1 / 2);
    if (inner) {
      addTo(vertices + edge, opposite, 1 / 8);
      if (!onBoundary[a]) pull(a, b, valence[a] === 3 ? 3 / 16 : 3 / (8 * valence[a]));
    } else {
      pull(a, b, 1 / 8);
      pull(b, a, 1 / 8);
    }
  });
  ownWeight.forEach((weight, vertex) => addTo(vertex, vertex, weight));

  const finer = new Uint32Array(4 * corners.length);
  for (let first = 0; first < corners.length; first += 3) {
    for (let k = 0; k < 3; k++) {
      const at = 4 * first + 3 * k;
      finer[at] = corners[first + k];
      finer[at + 1] = finer[4 * first + 9 + k] = vertices + edgeOf[first + k];
      finer[at + 2] = vertices + edgeOf[first + ((k + 2) % 3)];
    }
  }
  return { positions, corners: finer };
}

export async function makeWorkload({ run }: Bound, name: Workload): Promise<Arrays> {
  const { model, levels } = WORKLOADS[name];
  const { mesh: scan } = await run('open', { path: modelAt(model) });
  const { positions, triangles } = await run('arrays', { mesh: scan.id });
  let mesh: Arrays = { positions: Float32Array.from(positions), corners: triangles };
  for (let level = 0; level < levels; level++) mesh = subdivided(mesh);
  return mesh;
}

/** Three vertices a triangle, as in an STL file. */
export function unweldedArrays({ positions, corners }: Arrays): Arrays {
  const split = new Float32Array(3 * corners.length);
  for (let i = 0; i < split.length; i++) split[i] = positions[3 * corners[(i / 3) | 0] + (i % 3)];
  return { positions: split, corners: corners.map((_, corner) => corner) };
}
