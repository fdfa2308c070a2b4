// What the command line says when CAD files, scenes and tables of points meet other formats.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { cube } from '../support/shapes';
import { Shell } from './support';

const block = (up: string) => `#usda 1.0\n(upAxis = "${up}"; metersPerUnit = 1)\ndef Cube "a" {}\n`;

describe('the command line, on scenes and tables of points', () => {
  it('warns where a scene will lie on its side in glTF', () => {
    const shell = new Shell();
    for (const up of 'YZ') shell.write(`${up}.usda`, block(up));
    const liesDown = (command: string) => /lie on its side/.test(shell.json(command).warnings.join());
    assert.ok(liesDown('convert Z.usda a.glb'));
    assert.ok(liesDown('run Z.usda -o b.glb --step repair'));
    assert.ok(!liesDown('convert Y.usda c.glb'));
    assert.ok(!liesDown('transform Z.usda -o d.glb --up y'));
  });

  it('warns where a scan without a unit is far from the size of the part', () => {
    const shell = new Shell();
    shell.write('part.usda', block('Z'));
    shell.write('scan.xyz', '-1000 -1000 -1000\n1000 1000 1000\n');
    const warningsOf = (more: string) => shell.json(`compare scan.xyz part.usda --one-way${more}`).warnings;
    assert.match(
      warningsOf('').join(),
      /^The first mesh has no unit, so it is given the other's \(m\), .* 1000 times/,
    );
    assert.deepEqual(warningsOf(' --assume-unit mm'), []);
  });

  it("says why a folder's tables were passed over, and what to do about one name in two formats", () => {
    const shell = new Shell();
    mkdirSync(join(shell.folder, 'in'));
    shell.write('in/scan.xyz', '1 2 3\n');
    shell.refuses('inspect in', /no mesh files\. .*scan\.xyz, is read only when it is named/);
    shell.write('in/a.usda', block('Z'));
    shell.writeObj('in/a.obj', cube());
    shell.refuses('convert in -o out/{path}.stl', /would both be written .* Run them apart\n/);
  });
});
