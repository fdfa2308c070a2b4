import type { Vec3 } from '../../extension/protocol/mesh';

/**
 * The outline of the cells that hold `value`, in a grid with z fastest. Faces in a row are joined. Each
 * rectangle is four corners in cell units, counter-clockwise from outside.
 */
export function cellFaces(cells: Uint8Array, size: Vec3, value: number): Uint16Array {
  const strides = [size[1] * size[2], size[2], 1];
  const corners: number[] = [];
  const point = [0, 0, 0];
  for (let axis = 0; axis < 3; axis++) {
    // Rows run along the axis with the shorter stride.
    const [across, along] = [0, 1, 2].filter((other) => other !== axis);
    const addCorner = (i: number, j: number) => {
      point[across] = i;
      point[along] = j;
      corners.push(point[0], point[1], point[2]);
    };
    for (let layer = 0; layer <= size[axis]; layer++) {
      point[axis] = layer;
      for (let i = 0; i < size[across]; i++) {
        let [runFacing, runStart] = [0, 0];
        let cell = layer * strides[axis] + i * strides[across];
        for (let j = 0; j <= size[along]; j++, cell += strides[along]) {
          const within = j < size[along];
          const behind = within && layer > 0 && cells[cell - strides[axis]] === value;
          const ahead = within && layer < size[axis] && cells[cell] === value;
          const facing = Number(behind) - Number(ahead);
          if (facing === runFacing) continue;
          if (runFacing !== 0) {
            const [first, last] = runFacing > 0 === (axis !== 1) ? [runStart, j] : [j, runStart];
            addCorner(i, first);
            addCorner(i + 1, first);
            addCorner(i + 1, last);
            addCorner(i, last);
          }
          runFacing = facing;
          runStart = j;
        }
      }
    }
  }
  return Uint16Array.from(corners);
}
