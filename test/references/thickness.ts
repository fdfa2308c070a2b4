// Wall thickness by plain ray casts in double precision (Möller and Trumbore 1997), against every triangle.
import type { Shape } from '../support/shapes';
import { cross, type Point, subtract, unit } from '../support/vectors';

/** From a point on a face, straight inward to the first face that leads out. NaN where there is none. */
export function thicknessOn({ points, faces }: Shape) {
  const triangles = faces.map(([a, b, c]) => {
    const [u, v] = [subtract(points[b], points[a]), subtract(points[c], points[a])];
    return { a: points[a], u, v, normal: cross(u, v) };
  });
  return ([x, y, z]: Point, face: number) => {
    const [dx, dy, dz] = unit(triangles[face].normal).map((value) => -value);
    let nearest = Infinity;
    for (const { a, u, v, normal } of triangles) {
      const facing = dx * normal[0] + dy * normal[1] + dz * normal[2];
      if (facing <= 0) continue;
      const wx = a[0] - x,
        wy = a[1] - y,
        wz = a[2] - z;
      const distance = (wx * normal[0] + wy * normal[1] + wz * normal[2]) / facing;
      if (distance < 0 || distance >= nearest) continue;
      const qx = wy * dz - wz * dy,
        qy = wz * dx - wx * dz,
        qz = wx * dy - wy * dx;
      const s = (qx * v[0] + qy * v[1] + qz * v[2]) / facing;
      const t = -(qx * u[0] + qy * u[1] + qz * u[2]) / facing;
      if (s >= 0 && t >= 0 && s + t <= 1) nearest = distance;
    }
    return nearest < Infinity ? nearest : NaN;
  };
}
