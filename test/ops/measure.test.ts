import assert from 'node:assert/strict';
import { describeOnBackends } from '../support/engine';
import { modelPath } from '../support/files';
import { cube, keepFaces, merge, moved, quadCube, reversed, sphere, torus } from '../support/shapes';
import { add, type Point, seededRandom } from '../support/vectors';

const block = (corner: Point, [a, b, c]: Point) =>
  moved(quadCube(), ([x, y, z]) => add(corner, [a * x, b * y, c * z]));

function assertNear(actual, expected, tolerance: number) {
  const [ours, theirs] = [[actual].flat(2), [expected].flat(2)];
  assert.ok(
    theirs.every((value, i) => Math.abs(ours[i] - value) <= tolerance),
    `${ours} is not ${theirs}`,
  );
}

describeOnBackends('measure', ({ run, load, open }) => {
  const measure = async (shape, options = {}) => run('measure', { mesh: await load(shape), ...options });

  it("gives a block's mass and inertia, wherever it lies and however it is turned", async () => {
    const random = seededRandom(4);
    for (const distance of [0, 1e3, 1e6]) {
      const [a, b, c] = [1 + random(), 3 + random(), 6 + random()];
      const [cos, sin] = [0.6, 0.8];
      const shape = moved(block([-a / 2, -b / 2, -c / 2], [a, b, c]), ([x, y, z]) =>
        add([cos * x - sin * y, sin * x + cos * y, z], [distance, -distance, 2]),
      );
      const found = await measure(shape, { density: 2 });
      const mass = 2 * a * b * c;
      const [x, y, z] = [b * b + c * c, a * a + c * c, a * a + b * b].map((sum) => (mass * sum) / 12);
      const xy = cos * sin * (x - y);
      // The coordinates themselves are only so exact.
      const tolerance = 1e-13 + 4e-16 * distance;
      assertNear(found.mass, mass, tolerance * mass);
      assertNear(found.centreOfMass, [distance, -distance, 2], 10 * tolerance);
      assertNear(found.principalMoments, [z, y, x], tolerance * x);
      assertNear(
        found.inertia,
        [cos * cos * x + sin * sin * y, xy, 0, xy, sin * sin * x + cos * cos * y, 0, 0, 0, z],
        tolerance * x,
      );
      assert.deepEqual(found.warnings, []);
    }
  });

  it('converts a density that has units', async () => {
    const mesh = await load(cube([0, 0, 0], 20));
    const { mass, massUnit } = await run('measure', {
      mesh,
      density: '1.25 g/cm³',
      assumeUnit: 'millimeter',
    });
    assertNear(mass, 10, 1e-12);
    assert.equal(massUnit, 'g');
    await assert.rejects(run('measure', { mesh, density: '7850kg/m3' }), /has no unit/);
    for (const density of [0, -1, '', '1g/cm2', '1g/parsec3', 'PLA'])
      await assert.rejects(run('measure', { mesh, density }), /must be a density/);
  });

  it('gives no mass without an inside, and says why, but still gives the rest', async () => {
    const flipped = { ...cube(), faces: cube().faces.map((face, i) => (i ? face : face.toReversed())) };
    const sheet = keepFaces(cube(), (_, face) => face < 2);
    for (const [shape, cause] of [
      [keepFaces(cube(), (_, face) => face > 1), /is open, with 1 hole, so it has no mass.*solidify/],
      [flipped, /disagree about which way is out/],
      [reversed(cube()), /is inside out/],
      [merge(sheet, reversed(sheet)), /encloses nothing/],
    ]) {
      const { mass, centreOfMass, inertia, angles, warnings } = await measure(shape);
      assert.deepEqual([mass, centreOfMass, inertia], [null, null, null]);
      assert.match(warnings.join(), cause);
      assertNear(angles.min, 45, 1e-9);
      await assert.rejects(measure(shape, { density: 1 }), { kind: 'input', message: cause });
    }
  });

  it('warns where overlapping shells count twice, and takes a cavity away', async () => {
    assert.match(
      (await measure(merge(cube([0, 0, 0], 2), cube([0.5, 0.5, 0.5], 2)))).warnings.join(),
      /twice/,
    );
    const { mass, warnings } = await measure(merge(cube([0, 0, 0], 3), reversed(cube([1, 1, 1]))));
    assertNear(mass, 26, 1e-12);
    assert.deepEqual(warnings, []);
  });

  it('takes the rounding cracks of a CAD export to be shut', async function () {
    const mesh = await open(modelPath(this, 'featuretype.STL'));
    const mended = (await run('repair', { mesh })).mesh.id;
    const { mass, warnings, angles } = await run('measure', { mesh, density: 1 });
    assertNear(mass, (await run('inspect', { mesh: mended })).inspection.volume, 1e-6 * mass);
    assert.match(warnings.join(), /rounding cracks/);
    assertNear(angles.shareUnder10, 0.74, 0.01);
  });

  it('finds each thin wall, and passes one that is exactly thick enough', async () => {
    const walls = merge(
      block([0, 0, 0], [30, 30, 30]),
      block([40, 0, 0], [0.8, 20, 20]),
      block([60, 0, 0], [0.5, 10, 10]),
    );
    const mesh = await load(walls, Float32Array);
    const below = async (minWall) => (await run('measure', { mesh, minWall })).thickness;
    const both = await below(1);
    assert.deepEqual([both.min, both.median, both.max], [0.5, 30, 30]);
    assertNear(both.areaBelow, 2 * 400 + 2 * 100, 5);
    assert.deepEqual(
      both.places.map(({ thickness, position }) => [thickness, Math.floor(position[0])]),
      [
        [0.5, 60],
        [0.8, 40],
      ],
    );
    assertNear(
      both.places.map(({ area }) => area),
      [200, 800],
      5,
    );
    assertNear((await below(0.8)).areaBelow, 200, 5);
    const { areaBelow, thinPlaces, places } = await below(0.5);
    assert.deepEqual([areaBelow, thinPlaces, places], [0, 0, []]);
    assert.equal((await below(undefined)).areaBelow, null);
  });

  it('shows the thin skin over a cavity from outside', async () => {
    const shape = merge(cube([0, 0, 0], 10), reversed(block([4, 4, 7.9], [2, 2, 2])));
    const { places } = (await measure(shape, { minWall: 1 })).thickness;
    assert.equal(places.length, 1);
    assertNear(places[0].position, [5, 5, 10], 1);
    assertNear([places[0].thickness, places[0].direction], [0.1, 0, 0, 1], 1e-6);
  });

  it('counts a ceiling as overhang, but not a face on the plate or one exactly at the limit', async () => {
    const table = merge(block([0, 0, 0], [1, 1, 1]), block([2, 0, 1], [2, 3, 1]));
    const overhang = async (shape, options) => (await measure(shape, options)).overhang;
    assert.deepEqual(await overhang(table, { up: 'z' }), {
      areaAbove: 6,
      shareAbove: 6 / 28,
      max: 90,
      limit: 45,
      up: 'z',
    });
    assert.equal((await overhang(table, {})).areaAbove, 0);
    const leaning = moved(quadCube(), ([x, y, z]) => [x + z, y, z]);
    assert.equal((await overhang(leaning, { up: 'z' })).areaAbove, 0);
    assertNear((await overhang(leaning, { up: 'z', overhang: 44 })).areaAbove, Math.SQRT2, 1e-12);
    // A cap of a ball has (1 − sin 30°) / 2 of its area.
    assertNear((await overhang(sphere(5), { overhang: 30 })).shareAbove, 0.25, 0.003);
  });

  it("finds a ring's wall to be its tube's width", async () => {
    const { min, p1, median } = (await measure(torus(96, 48, 0.25))).thickness;
    assertNear([min, p1, median], [0.5, 0.5, 0.5], 0.003);
  });

  it('refuses a point cloud', async () => {
    await assert.rejects(measure({ ...cube(), faces: [] }), /no faces to measure/);
  });
});
