// One typical call of each operation that takes long on a large mesh.
import type { OperationName } from '../../extension/protocol/operations';
import type { Subject } from './row';

/** `path` names a file that `save` may write and `open` may read. */
type ParamsFor = (subject: Subject, path: string) => object;

const call = (name: OperationName, params: ParamsFor = () => ({}), job: string = name) => ({
  job,
  name,
  params,
});

export const everyOperation = [
  call('normalLayer'),
  call('windingOnGrid', () => ({ size: [256, 256, 256] })),
  call('windingOnGrid', () => ({ size: [128, 128, 128], signedDistance: true }), 'signed distance'),
  call('windingAtPoints', ({ arrays }) => ({ points: arrays.positions.map((x) => 0.9 * x) })),
  call('simplify', () => ({ ratio: 0.01 })),
  call(
    'simplify',
    ({ bounds }) => ({ maxError: (bounds.max[0] - bounds.min[0]) / 1000 }),
    'simplify to an error',
  ),
  call('enhance'),
  call('inspect'),
  call('repair'),
  call('solidify'),
  call('rebuild', () => ({ resolution: 256 })),
  call('hollow', () => ({ wall: '2%' })),
  call('cut', () => ({ plane: 'z=50%' })),
  call('sample'),
  call('map', () => ({ kind: 'thickness' })),
  call('measure', () => ({ minWall: '1%' })),
  call('render'),
  call('compare', ({ mesh }) => ({ other: mesh })),
  call('alignment', ({ mesh }) => ({ other: mesh })),
  call('display', () => ({ budget: 500_000 })),
  call('save', (_, path) => ({ path })),
  call('open', (_, path) => ({ path, mesh: undefined })),
];
