import assert from 'node:assert/strict';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

import { Shell } from '../cli/support';
import { drawnByThree, errorsIn, jsonOf } from '../io/gltf/consumers';
import { casePath, modelPath } from '../support/files';
import { sphere } from '../support/shapes';
import { folderWith, runJob } from './manual';

describe('the job "Ship a game asset"', () => {
  it('writes three levels of each model, whole and within the gate', async function () {
    const shell = folderWith({
      'assets/vehicles/truck.glb': modelPath(this, 'CesiumMilkTruck.glb'),
      'assets/props/door.glb': casePath('faults/glass-door.glb'),
    });
    const at = (file: string) => join(shell.folder, file);
    const [answers] = runJob('Ship a game asset', shell);
    assert.deepEqual(
      answers.map(({ output }) => output),
      ['props/door', 'vehicles/truck'].flatMap((name) =>
        [1, 2, 3].map((level) => `lod/${name}_LOD${level}.glb`),
      ),
    );
    for (const [index, { file, output, level, triangles }] of answers.entries()) {
      assert.deepEqual(await errorsIn(at(output)), []);
      assert.equal((await drawnByThree(at(output))).faces.length, triangles);
      for (const kind of ['nodes', 'materials'])
        assert.equal(JSON.stringify(jsonOf(at(output))[kind]), JSON.stringify(jsonOf(at(file))[kind]));
      const larger = level === 1 ? file : answers[index - 1].output;
      assert.ok(statSync(at(output)).size < statSync(at(larger)).size, output);
    }
  });
});

describe('levels of detail', () => {
  const shell = new Shell();
  before(() => shell.writeObj('ball.obj', sphere(3)));

  it('are gated one by one, and the level that fails is named', () => {
    const { status, stderr } = shell.run(
      'simplify ball.obj -o out/{level}.ply --triangles 400,20 --require error.max<0.05',
    );
    assert.equal(status, 1);
    assert.deepEqual(stderr.match(/level \d(?=: does not meet)/g), ['level 2']);
    assert.deepEqual(readdirSync(join(shell.folder, 'out')), ['1.ply', '2.ply']);
  });

  it('are refused before any work where one is wrong, or they would share a file', () => {
    shell.refuses('simplify ball.obj -o a.ply --ratio 0.5,0.25', /Put \{level\} in the output/);
    shell.refuses('simplify ball.obj -o a{level}.ply --ratio 0.5,2', /--ratio must be .*, not 2/);
    // A decimal comma is not two levels.
    shell.refuses('simplify ball.obj -o a.ply --max-error 0,5', /level|--max-error/);
  });
});
