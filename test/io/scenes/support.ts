import { readFileSync } from 'node:fs';

import { triples } from '../../support/engine';
import { casePath } from '../../support/files';
import { cross, dot, length, type Point, subtract } from '../../support/vectors';
import { facesOf, type Opened } from '../support';

export const caseBytes = (name: string) => readFileSync(casePath(name));
export const caseText = (name: string) => caseBytes(name).toString();

export interface Figures {
  name?: string;
  faces: number;
  area: number;
  /** Negative where the faces point inward. */
  volume: number;
  min: number[];
  max: number[];
}

/** From the polygons as they are, without the engine. */
export function figuresOfParts(mesh: Opened): Figures[] {
  const [points, faces] = [triples(mesh.positions), facesOf(mesh)];
  return mesh.parts.map((name, part) => {
    const own = faces.filter((_, face) => (mesh.faceParts[face] ?? 0) === part);
    const corners = own.flat().map((vertex) => points[vertex]);
    const figures = { name, faces: own.length, area: 0, volume: 0 };
    for (const face of own) {
      const loop = face.map((vertex) => subtract(points[vertex], corners[0]));
      const turns = loop.map((point, k) => cross(point, loop[(k + 1) % loop.length]));
      const area = [0, 1, 2].map((axis) => turns.reduce((sum, turn) => sum + turn[axis], 0) / 2) as Point;
      figures.area += length(area);
      figures.volume += dot(area, loop[0]) / 3;
    }
    const extreme = (pick: typeof Math.min) =>
      [0, 1, 2].map((axis) => pick(...corners.map((point) => point[axis])));
    return { ...figures, min: extreme(Math.min), max: extreme(Math.max) };
  });
}

export const materialNamed = ({ materials }: Opened, wanted: string) =>
  materials.find(({ name }) => name === wanted)!;

/** The name of each face's material, in one part. */
export const paintOf = (mesh: Opened, part: string) =>
  [...mesh.faceMaterials]
    .filter((_, face) => mesh.parts[mesh.faceParts[face] ?? 0] === part)
    .map((material) => mesh.materials[material]?.name);
