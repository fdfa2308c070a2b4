import assert from 'node:assert/strict';
import { describeThoroughly, type Colour, eventually, Panel, useVsCode } from './rig';

const [ALONG, AROUND] = [24, 32];
const HEXAHEDRON = 12;

/** A quarter turn of pipe in hexahedra. It cools from 360 to 290, and its second half is another material. */
function elbow() {
  const [points, temperature, displacement, nodes, material]: number[][] = [[], [], [], [], []];
  const nodeAt = (i: number, j: number, k: number) => 2 * (i * AROUND + (j % AROUND)) + k;
  for (let i = 0; i <= ALONG; i++) {
    for (let j = 0; j < AROUND; j++) {
      const [share, angle] = [i / ALONG, (2 * Math.PI * j) / AROUND];
      for (const radius of [0.75, 1]) {
        const [reach, turn] = [3 + radius * Math.cos(angle), (share * Math.PI) / 2];
        points.push(reach * Math.cos(turn), radius * Math.sin(angle), reach * Math.sin(turn));
        temperature.push(360 - 70 * share);
        displacement.push(0.03 * share ** 2, 0, -0.04 * share ** 2);
      }
      if (i === ALONG) continue;
      for (const k of [0, 1])
        nodes.push(nodeAt(i, j, k), nodeAt(i + 1, j, k), nodeAt(i + 1, j + 1, k), nodeAt(i, j + 1, k));
      material.push(share < 0.5 ? 1 : 2);
    }
  }
  const array = (name: string, type: string, values: number[], width = 1) =>
    `<DataArray Name="${name}" type="${type}" NumberOfComponents="${width}" format="ascii">${values.join(' ')}</DataArray>`;
  const [offsets, types] = [material.map((_, cell) => 8 * (cell + 1)), material.map(() => HEXAHEDRON)];
  return [
    '<VTKFile type="UnstructuredGrid"><UnstructuredGrid>',
    `<Piece NumberOfPoints="${temperature.length}" NumberOfCells="${material.length}">`,
    '<PointData Scalars="temperature">',
    array('displacement', 'Float64', displacement, 3),
    array('temperature', 'Float64', temperature),
    `</PointData><CellData>${array('material', 'Int32', material)}</CellData>`,
    `<Points>${array('Points', 'Float32', points, 3)}</Points><Cells>`,
    array('connectivity', 'Int32', nodes),
    array('offsets', 'Int32', offsets),
    array('types', 'UInt8', types),
    '</Cells></Piece></UnstructuredGrid></VTKFile>',
  ].join('\n');
}

const isHigh = ([red, green, blue]: Colour) => Math.min(red, green) > blue + 60;
const isMiddle = ([red, green]: Colour) => green > red + 50;
const isLow = ([red, green, blue]: Colour) => Math.min(red, blue) > green + 15;

describeThoroughly('a simulation result in VS Code', () => {
  const window = useVsCode();
  const panel = new Panel(window);
  const expectLegend = (title: string, ...ends: number[]) =>
    eventually(async () => {
      assert.ok((await panel.legend.innerText()).includes(title));
      const found = await panel.legend.locator('.legend-ends').first().locator('span').allInnerTexts();
      assert.deepEqual(found.map(Number), ends);
    });
  const coloursShown = async () => {
    const picture = await panel.picture();
    return [isLow, isMiddle, isHigh].map((test) => picture.share(test) > 0.002);
  };
  afterEach(() => window.closeEditors());

  it('opens at a double-click in the colours of its field, and offers the others', async () => {
    window.writeFile('elbow.vtu', elbow());
    await window.doubleClick('elbow.vtu');
    await panel.expectFigure('Triangles', (4 * AROUND * (ALONG + 1)).toLocaleString('en'));
    await expectLegend('temperature', 290, 360);
    assert.deepEqual(await coloursShown(), [true, true, true]);
    await window.screenshotThemes('vtu-field');

    await panel.select('Colour', 'displacement, magnitude');
    await expectLegend('displacement, magnitude', 0, 0.05);
    await panel.select('Colour', 'material');
    await expectLegend('material', 1, 2);
    assert.deepEqual(await coloursShown(), [true, false, true]);
  });
});
