// Skins, morph targets, tangents and labels through the steps that move or make vertices.
import assert from 'node:assert/strict';

import type { AttributeData } from '../../extension/protocol/mesh-data';
import { twoWayDistance } from '../references/distance';
import { describeOnBackends } from '../support/engine';
import { keepFaces, moved, type Shape, sphere } from '../support/shapes';
import { add, assertClose, dot, length, type Point, scale, subtract } from '../support/vectors';
import { loadWith, read } from './attributes';
import { sheet } from './sheets';

const onVertices = (
  shape: Shape,
  name: string,
  at: (p: Point, vertex: number) => number[],
  whole?: boolean,
): AttributeData => {
  const rows = shape.points.map(at);
  return { name, domain: 'vertex', width: rows[0].length, values: new Float32Array(rows.flat()), whole };
};
const rowOf = (mesh, name: string, vertex: number): number[] => {
  const { width, values } = mesh.attributes.find((attribute) => attribute.name === name);
  return [...values.subarray(vertex * width, (vertex + 1) * width)];
};

/** A limb along y, cut open along a seam of its texture. It has joints at 0.35 and 0.7. */
const flat = sheet(48);
const limb = moved(flat, ([u, y]) => {
  const [turn, radius] = [2 * Math.PI * (u % 1), 0.06 + 0.004 * Math.sin(9 * y)];
  return [radius * Math.sin(turn), y, -radius * Math.cos(turn)];
});
/** Far apart, so that a blend of two is none of them. */
const BONES = [3, 40, 17];
const ease = (at: number) => 0.5 + 0.5 * Math.sin(Math.PI * Math.min(Math.max(at, -0.5), 0.5));
function weightsAt([, y]: Point) {
  const [first, second] = [ease((y - 0.35) / 0.15), ease((y - 0.7) / 0.15)];
  return [1 - first, first - second, second];
}
/** Heaviest first, as exporters write them, so that a slot means another joint from vertex to vertex. */
const influencesAt = (p: Point) =>
  [...weightsAt(p).map((weight, bone) => [weight > 0 ? BONES[bone] : 0, weight]), [0, 0]].sort(
    (a, b) => b[1] - a[1],
  );
const skinOf = (shape: Shape) => [
  onVertices(shape, 'joints', (p) => influencesAt(p).map(([joint]) => joint), true),
  onVertices(shape, 'weights', (p) => influencesAt(p).map(([, weight]) => weight)),
];

/** Both joints turned by 60°. */
function posed(mesh): Shape {
  const turned = ([x, y, z]: Point, at: number): Point => {
    const [cos, sin] = [Math.cos(Math.PI / 3), Math.sin(Math.PI / 3)];
    return [cos * x - sin * (y - at), at + sin * x + cos * (y - at), z];
  };
  const points = mesh.shape.points.map((p: Point, vertex: number) => {
    const places = [p, turned(p, 0.35), turned(turned(p, 0.7), 0.35)];
    const joints = rowOf(mesh, 'joints', vertex);
    return rowOf(mesh, 'weights', vertex)
      .flatMap((weight, k) => (weight > 0 ? [scale(places[BONES.indexOf(joints[k])], weight)] : []))
      .reduce(add);
  });
  return { ...mesh.shape, points };
}

function assertSkin(mesh, tolerance: number) {
  mesh.shape.points.forEach((p: Point, vertex: number) => {
    const [joints, weights] = [rowOf(mesh, 'joints', vertex), rowOf(mesh, 'weights', vertex)];
    const used = joints.filter((_, k) => weights[k] > 0);
    assert.ok(
      used.every((joint) => BONES.includes(joint)) && new Set(used).size === used.length,
      `${joints}`,
    );
    assertClose(
      weights.reduce((a, b) => a + b),
      1,
      1e-6,
    );
    assertClose(
      BONES.map((bone) => weights[joints.indexOf(bone)] ?? 0),
      weightsAt(p),
      tolerance,
    );
  });
}

describeOnBackends('attributes of animated models', (bound) => {
  const uv = onVertices(limb, 'uv', (_, vertex) => flat.points[vertex].slice(0, 2));
  const bulge = ([x, y, z]: Point) => scale([x, 0, z], Math.exp(-200 * (y - 0.15) ** 2) * (0.6 - 4 * z));
  const morphed = (mesh): Shape => ({
    ...mesh.shape,
    points: mesh.shape.points.map((p, vertex) => add(p, rowOf(mesh, 'morph0', vertex) as Point)),
  });

  for (const [name, attributes, move] of [
    ['skin', skinOf(limb), posed],
    ['morph target', [onVertices(limb, 'morph0', bulge)], morphed],
  ] as const) {
    for (const goal of [{ ratio: 0.08 }, { maxError: 0.004 }]) {
      it(`keeps a ${name} within twice the error at rest, and shut along a seam, at ${JSON.stringify(goal)}`, async () => {
        const source = await loadWith(bound, limb, { attributes: [uv, ...attributes] });
        const { mesh } = await bound.run('simplify', { mesh: source.id, measure: false, ...goal });
        const [before, after] = [await read(bound, source.id), await read(bound, mesh.id)];
        assert.ok(mesh.triangles <= source.triangles / 4);
        if (name === 'skin') assertSkin(after, 0.1);
        const [atRest, moving] = [
          twoWayDistance(before.shape, after.shape, 1500),
          twoWayDistance(move(before), move(after), 1500),
        ];
        assert.ok(
          moving.rms <= 2 * atRest.rms && moving.max <= 2 * atRest.max,
          JSON.stringify([atRest, moving]),
        );
        const places = (shape: Shape) => new Set(shape.points.map(String)).size;
        assert.ok(places(after.shape) < after.shape.points.length);
        assert.equal(places(move(after)), places(after.shape));
      });
    }
  }

  /** A ball that fills the limb's height. */
  const ball = moved(sphere(4), ([x, y, z]) => scale([x, y + 1, z], 0.5));
  const tangentAt = ([x, , z]: Point) => [
    ...scale([-z, 0, x + 1e-9], 1 / Math.hypot(x + 1e-9, z)),
    z > 0 ? 1 : -1,
  ];
  const everything = [
    ...skinOf(ball),
    onVertices(ball, 'tangent', tangentAt),
    onVertices(ball, 'feature', ([x]) => [x > 0 ? 10 : 20, 5], true),
    onVertices(ball, '_HEAT', (p) => [...p, 2 * p[0], 1]),
  ];
  const holed = keepFaces(ball, (corners) =>
    corners.every((p) => length(subtract(p, [0, 0.35, 0.48])) > 0.15),
  );
  for (const [step, options, shape] of [
    ['simplify', { ratio: 0.2, measure: false }, ball],
    ['repair', { fill: 'smooth' }, holed],
    ['enhance', {}, ball],
  ] as const) {
    it(`carries joints, tangents, labels and unknown values through ${step}`, async () => {
      const source = await loadWith(bound, shape, { attributes: everything });
      const after = await read(bound, (await bound.run(step, { mesh: source.id, ...options })).mesh.id);
      const old = new Set(ball.points.map((p) => String(p.map(Math.fround))));
      assert.ok(after.shape.points.some((p) => !old.has(String(p))));
      assertSkin(after, 0.35);
      after.shape.points.forEach((p, vertex) => {
        const [x, y, z, side] = rowOf(after, 'tangent', vertex);
        assertClose([length([x, y, z]), Math.abs(side)], [1, 1], 1e-4);
        assert.match(String(rowOf(after, 'feature', vertex)), /^[12]0,5$/);
        assertClose(rowOf(after, '_HEAT', vertex), [...p, 2 * p[0], 1], 0.06);
      });
    });
  }

  it('turns tangents with normals', async () => {
    const rippled = sheet(40, (x, y) => 0.004 * Math.sin(50 * x + 20 * y));
    const attributes = [
      onVertices(rippled, 'normal', () => [0, 0, 1]),
      onVertices(rippled, 'tangent', () => [1, 0, 0, -1]),
    ];
    const source = await loadWith(bound, rippled, { attributes });
    const after = await read(bound, (await bound.run('enhance', { mesh: source.id })).mesh.id);
    const frames = after.shape.points.map(
      (_, v) => [rowOf(after, 'normal', v), rowOf(after, 'tangent', v)] as Point[],
    );
    assert.ok(frames.some(([normal]) => Math.abs(normal[0]) > 0.02));
    for (const [normal, tangent] of frames) assertClose(dot(normal, tangent), 0, 1e-5);
  });
});
