import assert from 'node:assert/strict';
import fc from 'fast-check';
import type { Bounds, Vec3 } from '../../extension/protocol/mesh';
import { cellFaces } from '../../webview/drawables/cell-faces';
import { cornersOf, vector } from '../../webview/model/vectors';
import { SectionPlane } from '../../webview/panels/inside-outside/section-plane';
import { hitsAlong } from '../../webview/scene/pick';
import { Projection } from '../../webview/scene/projection';
import { sphere } from '../support/shapes';

const between = (min: number, max: number) =>
  fc.integer({ min: 0, max: 1000 }).map((k) => min + ((max - min) * k) / 1000);
const axis = fc.constantFrom('x', 'y', 'z');
const BOX: Bounds = { min: [4_500_000, -3, 0], max: [4_500_002, 1, 0.5] };
const views = fc
  .record({
    yaw: between(-3, 3),
    pitch: between(-1.5, 1.5),
    up: axis,
    orthographic: fc.boolean(),
    width: between(200, 900),
  })
  .map(({ yaw, pitch, ...lens }) => {
    const turned = new Projection({ target: [0, 0, 0], radius: 1, yaw, pitch }, { ...lens, height: 500 });
    return new Projection(turned.fitted(BOX, 1), turned.lens);
  });
const check = (property: fc.IProperty<never>) => fc.assert(property, { seed: 1 });

describe('the camera', () => {
  it('fits a box from any side: all of it in the pane, and touching an edge', () =>
    check(
      fc.property(views, (view) => {
        const { width, height } = view.lens;
        const reach = cornersOf(BOX).map((corner) => {
          const { x, y } = view.project(corner);
          return Math.max(Math.abs((2 * x) / width - 1), Math.abs((2 * y) / height - 1));
        });
        assert.ok(Math.abs(Math.max(...reach) - 1) < 1e-6);
      }),
    ));

  it('keeps what is under the cursor there while zooming', () =>
    check(
      fc.property(views, between(0.1, 5), (view, factor) => {
        const point = vector(BOX.min);
        const { x, y } = view.project(point);
        const focused = new Projection(view.focusedOn(point), view.lens);
        const after = new Projection(focused.zoomed(factor, x, y), view.lens).project(point);
        assert.ok(Math.hypot(after.x - x, after.y - y) < 1e-3);
      }),
    ));
});

describe('picking', () => {
  const { points, faces } = sphere(5);
  const display = {
    origin: [9, 19, 29] as Vec3,
    size: 2,
    positions: Uint16Array.from(points.flat(), (value) => Math.round(((value + 1) / 2) * 0xffff)),
    triangles: new Uint32Array(faces.flat()),
  };

  it('finds both sides of a ball', () =>
    check(
      fc.property(between(-0.6, 0.6), between(-0.6, 0.6), (x, y) => {
        const ray = { origin: [10 + x, 20 + y, 35] as Vec3, direction: [0, 0, -1] as Vec3 };
        const depths = hitsAlong(display, [{ start: 0, count: Infinity }], ray, 0).map(({ z }) => z - 30);
        const half = Math.sqrt(1 - x * x - y * y);
        assert.ok(
          Math.abs(Math.max(...depths) - half) < 0.005 && Math.abs(Math.min(...depths) + half) < 0.005,
        );
      }),
    ));

  it("finds a cloud's points near the ray, and none behind the eye", () => {
    const ray = { origin: [10, 20.001, 30] as Vec3, direction: [1, 0, 0] as Vec3 };
    const hits = hitsAlong({ ...display, triangles: new Uint32Array() }, [], ray, 0.01);
    assert.deepEqual(
      hits.map(({ x }) => Math.round(x)),
      [11],
    );
  });
});

describe('the section plane', () => {
  it('covers the box, however it is turned', () =>
    check(
      fc.property(axis, axis, between(-90, 90), between(-90, 90), (axis, up, turn, tilt) => {
        const plane = new SectionPlane({ axis, turn, tilt, position: 50 }, BOX, up);
        for (const corner of cornersOf(BOX)) {
          const origin = corner.addScaledVector(plane.normal, -10).toArray();
          const { s, t } = plane.hit({ origin, direction: plane.normal.toArray() });
          assert.ok(Math.min(s, t) > 0 && Math.max(s, t) < 1);
        }
      }),
    ));
});

describe("cells' faces", () => {
  it('enclose as much volume as there are cells', () =>
    check(
      fc.property(fc.uint8Array({ minLength: 60, maxLength: 60, max: 2 }), (cells) => {
        const corners = [...cellFaces(cells, [3, 4, 5], 1)];
        let volume = 0;
        for (let at = 0; at < corners.length; at += 12) {
          const [a, b, , d] = [0, 3, 6, 9].map((k) => vector(corners.slice(at + k, at + k + 3) as Vec3));
          volume += a.dot(b.sub(a).cross(d.sub(a)));
        }
        assert.equal(volume / 3, cells.filter((cell) => cell === 1).length);
      }),
    ));
});
