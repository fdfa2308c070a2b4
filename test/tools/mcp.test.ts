// `meshlens mcp`, as the official client sees it.
import assert from 'node:assert/strict';
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { PNG } from 'pngjs';
import { STEP_NAMES } from '../../extension/protocol/steps';
import { CLI } from '../cli/support';
import { scratchFolder } from '../support/files';
import { cube, objText, sphere } from '../support/shapes';

/** The middle of the box of the edges that only one face has, found without the product. */
function middleOfRim(ply: Buffer) {
  const start = ply.indexOf('end_header\n') + 11;
  const [vertices, faces] = [...ply.toString('latin1', 0, start).matchAll(/element \w+ (\d+)/g)].map(
    ([, n]) => +n,
  );
  const faceStart = ply.length - 13 * faces;
  const stride = (faceStart - start) / vertices;
  const uses = new Map<string, number>();
  for (let face = 0; face < faces; face++) {
    const corners = [0, 1, 2].map((k) => ply.readUInt32LE(faceStart + 13 * face + 1 + 4 * k));
    for (const [k, from] of corners.entries()) {
      const edge = [from, corners[(k + 1) % 3]].sort().join();
      uses.set(edge, (uses.get(edge) ?? 0) + 1);
    }
  }
  const rim = [...uses].flatMap(([edge, times]) => (times === 1 ? edge.split(',').map(Number) : []));
  return [0, 1, 2].map((axis) => {
    const values = rim.map((vertex) => ply.readFloatLE(start + stride * vertex + 4 * axis));
    return (Math.min(...values) + Math.max(...values)) / 2;
  });
}

describe('meshlens mcp', () => {
  const home = scratchFolder();
  const [root, outside] = ['work', 'work-private'].map((name) => join(home, name));
  const clients: Client[] = [];
  let client: Client;

  async function connect(args: string[], cwd: string, options = {}, setUp = (_: Client) => {}) {
    const connected = new Client({ name: 'test', version: '0' }, options);
    setUp(connected);
    clients.push(connected);
    const env = { ...process.env, HOME: home };
    await connected.connect(
      new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', ...args], cwd, env }),
    );
    return connected;
  }

  async function ask(name: string, input: object, by = client) {
    const { content, isError } = await by.callTool({ name, arguments: { ...input } });
    const answer = JSON.parse(content[0].text);
    assert.equal(isError, 'error' in answer && 'kind' in answer);
    return { ...answer, content };
  }

  before(async () => {
    for (const folder of [root, outside]) mkdirSync(folder);
    copyFileSync('media/sample.ply', join(root, 'teapot.ply'));
    writeFileSync(join(root, 'cube.obj'), objText(cube([0, 0, 0], 2)));
    writeFileSync(join(root, 'corner.obj'), objText(cube([1, 1, 1], 2)));
    writeFileSync(join(outside, 'cube.obj'), objText(cube()));
    writeFileSync(join(outside, 'matrix.txt'), '1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n');
    writeFileSync(join(outside, 'paint.mtl'), 'newmtl paint\nKd 1 0 0\n');
    symlinkSync(outside, join(root, 'door'));
    symlinkSync(join(outside, 'cube.obj'), join(root, 'link.obj'));
    client = await connect([root, '--memory-limit', '16MiB'], home); // so that a rebuild reports many chunks
  });
  after(() => Promise.all(clients.map((each) => each.close())));

  it('lists its tools, with the steps of the table, and says which one writes', async () => {
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      ['inspect', 'measure', 'compare', 'render', 'run_steps'],
    );
    const [writer, ...others] = tools.filter(({ annotations }) => !annotations.readOnlyHint);
    assert.deepEqual([writer.name, others], ['run_steps', []]);
    assert.match(writer.description, /WRITE/);
    const steps = writer.inputSchema.properties.steps.items.anyOf;
    assert.deepEqual(
      steps.flatMap(({ properties }) => properties.operation.enum),
      STEP_NAMES,
    );
    // Each of these makes some maker's models refuse the whole request.
    assert.doesNotMatch(JSON.stringify(tools), /"(prefixItems|const|oneOf|\$ref)":|"type":\[/);
  });

  it("finds the sample's hole, in a short answer", async () => {
    const { sound, findings, content } = await ask('inspect', { path: 'teapot.ply' });
    assert.deepEqual([sound, findings.holes.count], [false, 1]);
    const expected = middleOfRim(readFileSync('media/sample.ply'));
    for (const [axis, x] of findings.holes.places[0].centre.entries())
      assert.ok(Math.abs(x - expected[axis]) < 1e-3);
    assert.ok(content[0].text.length < 3000, content[0].text);
  });

  it('shows that hole close up, as an image', async () => {
    const input = { path: 'teapot.ply', defect: 'holes', size: '200x150', legend: false };
    const { content, view, focus } = await ask('render', input);
    assert.deepEqual([view, content[1].type, content[1].mimeType], ['findings', 'image', 'image/png']);
    const expected = middleOfRim(readFileSync('media/sample.ply'));
    assert.ok(Math.hypot(...expected.map((x, axis) => x - focus.centre[axis])) < 1e-2);
    const { width, height, data } = PNG.sync.read(Buffer.from(content[1].data, 'base64'));
    assert.deepEqual([width, height], [200, 150]);
    // Whichever way one goes from the middle, one meets the hole's red rim.
    const isRed = (x: number, y: number) => data[4 * (y * width + x)] > data[4 * (y * width + x) + 1] + 120;
    for (const [right, down] of [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ]) {
      assert.ok(Array.from({ length: 70 }).some((_, k) => isRed(100 + k * right, 75 + k * down)));
    }
    assert.ok(!isRed(100, 75));
    assert.match((await ask('render', { ...input, place: 1 })).error, /has 1 place of the kind holes/);
  });

  it('measures and compares', async () => {
    const measured = await ask('measure', { path: 'cube.obj', density: 0.5, minWall: null });
    assert.deepEqual([measured.mass, measured.centreOfMass, measured.thickness.median], [4, [1, 1, 1], 2]);
    const { max } = await ask('compare', { path: 'cube.obj', other: join(root, 'corner.obj') });
    assert.ok(Math.abs(max - Math.sqrt(3)) < 1e-3, max);
  });

  it('runs steps, and replaces a file only when asked, and never an input', async () => {
    const steps = [{ operation: 'boolean', kind: 'difference', other: 'corner.obj' }];
    const job = { path: 'cube.obj', steps, output: 'out/rest.stl' };
    const twice = await Promise.all([ask('run_steps', job), ask('run_steps', job)]);
    assert.deepEqual(twice.map(({ after, kind }) => after?.volume ?? kind).sort(), [7, 'usage']);

    const first = readFileSync(join(root, job.output));
    assert.match((await ask('run_steps', { ...job, steps: [] })).error, /exists already/);
    assert.deepEqual(readFileSync(join(root, job.output)), first);
    assert.equal((await ask('run_steps', { ...job, steps: [], overwrite: true })).after.volume, 8);
    for (const output of ['cube.obj', 'corner.obj', '{name}.obj']) {
      assert.match((await ask('run_steps', { ...job, output, overwrite: true })).error, /also an input/);
    }
  });

  it('refuses every path that leads outside its root, whether or not a file is there', async () => {
    const before = readdirSync(outside);
    const run = (more: object) =>
      ['run_steps', { path: 'cube.obj', steps: [], output: 'new.stl', ...more }] as const;
    for (const [tool, input] of [
      ...[
        join(outside, 'cube.obj'),
        '../work-private/cube.obj',
        'door/cube.obj',
        'door/none.obj',
        'link.obj',
      ].map((path) => ['inspect', { path }] as const),
      ['compare', { path: 'cube.obj', other: 'link.obj' }] as const,
      ['render', { path: 'link.obj' }] as const,
      run({ path: 'link.obj' }),
      run({ steps: [{ operation: 'boolean', other: 'link.obj' }] }),
      run({ steps: [{ operation: 'transform', matrix: 'door/matrix.txt' }] }),
      run({ output: 'door/new/new.stl' }),
      run({ output: 'link.obj', overwrite: true }),
    ]) {
      assert.match(`${(await ask(tool, input)).error}`, /is outside the folders/, JSON.stringify(input));
    }
    assert.deepEqual(readdirSync(outside), before);
    assert.ok(!existsSync(join(root, 'new.stl')));

    writeFileSync(join(root, 'painted.obj'), `mtllib door/paint.mtl\nusemtl paint\n${objText(cube())}`);
    for (const [tool, input] of [
      ['inspect', { path: 'painted.obj' }] as const,
      run({ path: 'painted.obj' }),
    ]) {
      assert.match(`${(await ask(tool, input)).warnings}`, /paint\.mtl" is outside the folders/);
    }
  });

  it("keeps a file's text short, visible and inside a string", async () => {
    writeFileSync(
      join(root, 'wordy.obj'),
      `mtllib "}\u{e0041}\u202e${'long'.repeat(500)}.mtl\nusemtl a\n${objText(cube())}`,
    );
    const { warnings, content } = await ask('inspect', { path: 'wordy.obj' });
    assert.match(`${warnings}`, /longlong/);
    assert.ok(content[0].text.length < 1200);
    assert.doesNotMatch(content[0].text, /[\u{e0041}\u202e\n]/u);
  });

  it('tells a model what it got wrong', async () => {
    assert.match((await ask('inspect', { file: 'cube.obj' })).error, /no option "file". Choose from path/);
    assert.match((await ask('inspect', { path: '.' })).error, /is not a file/);
    const job = { path: 'cube.obj', output: 'never.stl' };
    assert.match((await ask('run_steps', job)).error, /steps must be a list/);
    const steps = [{ operation: 'repair' }, { operation: 'simplify', ratio: 50 }];
    assert.match((await ask('run_steps', { ...job, steps })).error, /^step 2: ratio must be .*at most 1/);
  });

  it('reports progress, and writes nothing once it is cancelled', async () => {
    writeFileSync(join(root, 'ball.obj'), objText(sphere(4)));
    const controller = new AbortController();
    const input = { path: 'ball.obj', steps: [{ operation: 'rebuild', resolution: 400 }], output: 'big.ply' };
    const options = { signal: controller.signal, onprogress: () => controller.abort() };
    await assert.rejects(client.callTool({ name: 'run_steps', arguments: input }, options), /abort/i);
    // Jobs and saves take turns, so the first would be there before this one.
    await ask('run_steps', { path: 'ball.obj', steps: [], output: 'later.ply' });
    assert.ok(existsSync(join(root, 'later.ply')) && !existsSync(join(root, 'big.ply')));
  });

  it("takes the client's roots, else the working folder, but never the whole home", async () => {
    let roots = [{ uri: `${pathToFileURL(root)}` }];
    const rooted = await connect([], home, { capabilities: { roots: {} } }, (made) =>
      made.setRequestHandler('roots/list', () => ({ roots })),
    );
    assert.equal((await ask('inspect', { path: 'cube.obj' }, rooted)).volume, 8);
    assert.match((await ask('inspect', { path: 'link.obj' }, rooted)).error, /is outside/);
    roots = [];
    assert.match((await ask('inspect', { path: 'work/cube.obj' }, rooted)).error, /no folder may be used/);

    const modern = await connect([], outside, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
    assert.equal((await ask('inspect', { path: 'cube.obj' }, modern)).volume, 1);
  });
});
