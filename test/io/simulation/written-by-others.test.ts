// The files of test/cases/simulation, against what the programs that wrote them find there.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';

import { engine, triples } from '../../support/engine';
import { publicPath } from '../../support/files';
import { assertClose, cross, dot, length, type Point } from '../../support/vectors';
import { areaOf, areaVector, attribute, facesOf, open, type Opened, trianglesOf } from '../support';
import { examine, simulationCase, textOfCase } from './support';

interface Expected {
  files: string[];
  vertices: number;
  triangles?: number;
  area: number;
  volume?: number;
  /** Sums that write.py defines. */
  fields: Record<string, number[]>;
  /** The area of each. */
  parts?: Record<string, number>;
}
const EXPECTED: Record<string, Expected> = JSON.parse(textOfCase('expected.json'));

/** These fields have a meaning for us. Colours run to 1, not 255. */
const MEANINGS = { n: 'normal', st: 'uv', paint: 'color' };
/** They have surfaces beside their volumes. */
const OPEN = ['house', 'cells of order 2', 'cells of order 5'];

const weightAt = (point: Point) => 1 + dot(point, [1, 0.37, 0.11]);
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const assertNear = (found: number, wanted: number) =>
  assertClose(found, wanted, 1e-7 * (1 + Math.abs(wanted)));

/** The sum over each face's triangles. */
function byFace(mesh: Opened, measure: (triangle: Point[]) => number) {
  const triangles = trianglesOf(mesh);
  return facesOf(mesh).map((face) => sum(triangles.splice(0, face.length - 2).map(measure)));
}
const areaOfTriangle = (triangle: Point[]) => length(areaVector(triangle)) / 2;

/** Pieces each have their own points where they meet. */
function oneVertexAtEachPlace({ positions, corners }: Opened) {
  const places = triples(positions).map((point) => point.map((x) => Math.round(1e6 * x)).join());
  return new Set(new Map([...corners].map((vertex) => [places[vertex], vertex])).values());
}

describe('a simulation file', () => {
  it('is expected for each in the folder', () => {
    const listed = Object.values(EXPECTED).flatMap(({ files }) => files);
    const present = readdirSync(simulationCase('')).filter((name) => /\.(vt[kpu]|msh)$/.test(name));
    assert.deepEqual(present.sort(), listed.sort());
  });

  for (const [name, expected] of Object.entries(EXPECTED)) {
    for (const file of expected.files) {
      it(`holds what its writer finds in it: ${file}`, async () => {
        const mesh = await examine(simulationCase(file));
        const used = oneVertexAtEachPlace(mesh);
        assert.equal(mesh.format, file.slice(-3));
        assertNear(areaOf(mesh), expected.area);
        if (expected.triangles) assert.equal(mesh.inspection.triangles, expected.triangles);
        if (mesh.warnings.join().includes('only the corners')) assert.match(file, /3-incomplete/);
        else assert.equal(used.size, expected.vertices);
        if (expected.volume) {
          // The loose surfaces lie in a plane through the origin, and so add nothing.
          assertNear(sum(byFace(mesh, ([a, b, c]) => dot(a, cross(b, c)) / 6)), expected.volume);
          if (!OPEN.includes(name))
            assert.deepEqual([mesh.inspection.boundaryEdges, mesh.inspection.nonManifoldEdges], [0, 0]);
        }

        const factors = {
          vertex: triples(mesh.positions).map((point, vertex) => (used.has(vertex) ? weightAt(point) : 0)),
          face: byFace(mesh, (triangle) => (areaOfTriangle(triangle) * sum(triangle.map(weightAt))) / 3),
        };
        for (const [field, sums] of Object.entries(expected.fields)) {
          const own = MEANINGS[field] ?? field;
          const weights = factors[attribute(mesh, own).domain];
          sums.forEach((wanted, k) => {
            const found = sum(
              mesh.fields[own][k].map((value, row) => (Number.isNaN(value) ? -1 : value) * weights[row]),
            );
            assertNear(own === 'color' ? 255 * found : found, wanted);
          });
        }
        const areas = byFace(mesh, areaOfTriangle);
        assert.deepEqual(mesh.parts.toSorted(), Object.keys(expected.parts ?? {}).sort());
        mesh.parts.forEach((part, index) =>
          assertNear(sum(areas.filter((_, face) => mesh.faceParts[face] === index)), expected.parts[part]),
        );
      });
    }
  }

  it('keeps doubles, large whole numbers and NaN, and says what is left out', async () => {
    for (const file of ['house-ascii.vtu', 'house-42-binary.vtk']) {
      const { fields, warnings, colourBy, positions } = await examine(simulationCase(file));
      assert.ok(positions instanceof Float64Array);
      assert.deepEqual(fields.temperature[0].slice(0, 3), [NaN, 300, 300]);
      assert.ok(fields.temperature[0].includes(299.625));
      assert.deepEqual(fields.serial[0].slice(0, 2), [2 ** 30, 2 ** 30 + 1]);
      assert.equal(colourBy, 'temperature');
      assert.deepEqual(warnings.slice(0, 2), [
        'Left out 1 line element and 1 point element.',
        'This is the surface of 7 volume cells. What lies inside is left out.',
      ]);
      assert.match(
        warnings[2],
        /^Left out arrays that are not numbers.*("label", "TimeValue"|"TimeValue", "label")\.$/,
      );
    }
    const { warnings } = await open(simulationCase('boxes-2.2-binary.msh'));
    for (const words of [
      /several physical groups/,
      /time steps of "T", only the last, 1,/,
      /Left out 4 surface elements inside/,
    ])
      assert.match(warnings.join(), words);
  });

  it("gives a vector's magnitude", async () => {
    const { mesh } = await engine.run('open', { path: simulationCase('meshio-zlib.vtu') });
    const { layer } = await engine.run('attributeLayer', { mesh: mesh.id, name: 'force', magnitude: true });
    const { positions } = await engine.run('arrays', { mesh: mesh.id });
    assertClose(
      layer.values,
      triples(positions).map((point) => length(point) / 4),
      1e-12,
    );
  });

  it('is read from the public insulated.msh', async function () {
    const mesh = await open(publicPath(this, 'more-formats/insulated.msh'));
    assert.deepEqual([mesh.positions.length / 3, mesh.corners.length / 3], [67, 111]);
    assert.deepEqual(mesh.parts, ['wire', 'insulation']);
    assert.equal(mesh.positions[3], -0.9999999999999996);
    assert.deepEqual(mesh.warnings, ['Left out 21 line elements.']);
    // The rim is a regular polygon of 21 sides, in a circle of radius 3.
    assertClose(areaOf(mesh), (21 / 2) * 9 * Math.sin((2 * Math.PI) / 21), 1e-6);
  });
});
