import assert from 'node:assert/strict';
import { PNG } from 'pngjs';
import { cube, keepFaces } from '../support/shapes';
import { Shell } from './support';

describe('pictures from the command line', () => {
  const shell = new Shell();
  const MARKUP = "<img src=x onerror='a'>&.obj";
  before(() => {
    shell.writeObj('cube.obj', cube());
    shell.writeObj(
      MARKUP,
      keepFaces(cube(), (_, face) => face > 1),
    );
    shell.write('empty.stl', '');
  });

  it('are written for each input, with a legend that --no-legend leaves out', () => {
    const { status, stderr } = shell.run([
      'render',
      'cube.obj',
      MARKUP,
      '-o',
      'out/{name}.png',
      '--size',
      '320x240',
      '--from',
      '-x',
    ]);
    assert.equal(status, 0, stderr);
    assert.equal(shell.json('render cube.obj -o bare.png --size 320x240 --no-legend').width, 320);
    const inkInCorner = (name: string) => {
      const { width, height, data } = PNG.sync.read(shell.read(name));
      assert.deepEqual([width, height], [320, 240]);
      return data.filter(
        (level, i) => i % 4 === 0 && level > 100 && (i / 4) % width < 60 && i / 4 / width > 200,
      ).length;
    };
    assert.ok(inkInCorner('out/cube.png') > 30);
    assert.equal(inkInCorner('bare.png'), 0);
    shell.refuses('render cube.obj -o cube.jpg', /must end in .png/);
  });

  it('make a report that stands alone, keeps names as text, and has the failures first', () => {
    const { status } = shell.run([
      'inspect',
      'cube.obj',
      MARKUP,
      'empty.stl',
      '--report',
      'report.html',
      '--require',
      'holes==0',
    ]);
    assert.equal(status, 2);
    const page = shell.read('report.html').toString();
    assert.deepEqual(
      [...page.matchAll(/<h2>(.*?)<\/h2>/g)].map(([, name]) => name),
      ['empty.stl', '&#60;img src=x onerror=&#39;a&#39;&#62;&#38;.obj', 'cube.obj'],
    );
    assert.match(
      page,
      /3 files: 1 not read, 1 with defects, 1 sound[^]*Is empty[^]*Does not meet holes==0 \(it is 1\)/,
    );
    assert.doesNotMatch(page, /<script|<img src=x|href="[^#]|url\(/);
    const widths = [...page.matchAll(/ src="(.*?)"/g)].map(
      ([, url]) => PNG.sync.read(Buffer.from(url.replace('data:image/png;base64,', ''), 'base64')).width,
    );
    assert.deepEqual(widths, [560, 560, 276, 560, 560]);
    shell.refuses('inspect cube.obj --report cube.obj', /must end in .html/);
  });
});
