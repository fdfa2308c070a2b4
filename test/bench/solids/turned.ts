import { moved, type Shape } from '../../support/shapes';
import { add, cross, length, type Point, scale, seededRandom, subtract, unit } from '../../support/vectors';

/** Turned by a uniformly random rotation, with its middle ten diagonals from zero in a random direction. */
export function turnedAndMoved(shape: Shape, seed: number): Shape {
  const random = seededRandom(seed);
  const gaussian = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const direction = () => unit([gaussian(), gaussian(), gaussian()]);
  const x = direction();
  const y = unit(cross(x, direction()));
  const z = cross(x, y);
  const [low, high] = [Math.min, Math.max].map((extreme) =>
    shape.points.reduce((a, b) => a.map((value, axis) => extreme(value, b[axis])) as Point),
  );
  const middle = scale(add(low, high), 0.5);
  const place = scale(direction(), 10 * length(subtract(high, low)));
  return moved(shape, (point) => {
    const [u, v, w] = subtract(point, middle);
    return add(place, add(scale(x, u), add(scale(y, v), scale(z, w))));
  });
}
