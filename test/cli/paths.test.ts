// Paths and launchers as users have them. `npm run test:wine` runs the tests that need Windows.
import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join, parse, resolve } from 'node:path';
import { png } from '../io/support';
import { casePath } from '../support/files';
import { onWindows } from '../support/platform';
import { CLI, Shell } from './support';

const FOLDER = 'Zoë & Jörg (模型)';

function shellWithTexturedMesh() {
  const shell = new Shell();
  mkdirSync(join(shell.folder, FOLDER, 'Maps'), { recursive: true });
  const obj = 'mtllib .\\Maps\\Tête.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';
  shell.write(`${FOLDER}/Ma pièce.OBJ`, obj);
  shell.write(`${FOLDER}/Maps/tête.mtl`, 'newmtl a\nmap_Kd ..\\MAPS\\old wood.PNG\n');
  shell.write(`${FOLDER}/Maps/Old Wood.png`, png(7));
  return shell;
}

function assertConverts(shell: Shell, input: string, output: string, written: string) {
  const { status, stdout, stderr } = shell.run(['convert', input, output, '--json']);
  assert.equal(status, 0, stderr);
  assert.deepEqual(JSON.parse(stdout).warnings, []);
  assert.ok(shell.read(written).includes(Buffer.from(png(7))));
}

describe('paths on the command line', () => {
  it('may have spaces and accents, and side files backslashes and another letter case', () => {
    const output = join(FOLDER, 'Größe 2.GLB');
    assertConverts(shellWithTexturedMesh(), join(FOLDER, 'Ma pièce.OBJ'), output, output);
  });

  it('are left no temporary file by a killed run, once another has written there', async () => {
    const shell = new Shell();
    const mesh = casePath('open-box.obj');
    const endless = [
      'winding',
      mesh,
      '-o',
      'w.npy',
      '--grid',
      '600',
      '--memory-limit',
      '16KiB',
      '--backend',
      'cpu',
    ];
    const child = spawn(process.execPath, [CLI, ...endless], { cwd: shell.folder });
    while (shell.files().length === 0 && child.exitCode === null)
      await new Promise((go) => setTimeout(go, 10));
    child.kill('SIGKILL');
    await once(child, 'close');
    assert.match(shell.files().join(), /^\.meshlens-.*\.tmp$/);
    assert.equal(shell.run(['convert', mesh, 'box.ply']).status, 0);
    assert.deepEqual(shell.files(), ['box.ply']);
  });
});

describe('on Windows', () => {
  before(function () {
    if (!onWindows) this.skip();
  });

  it('a path may have a drive letter in either case, either slash, or the prefix of a long path', () => {
    const shell = shellWithTexturedMesh();
    const input = join(shell.folder, FOLDER, 'Ma pièce.OBJ');
    const spellings = [input.toLowerCase(), input.replaceAll('\\', '/'), `\\\\?\\${input}`, input.slice(2)];
    for (const [k, spelling] of spellings.entries())
      assertConverts(shell, spelling, join(shell.folder, `${k}.glb`), `${k}.glb`);
  });

  it('a path may be longer than 260 characters', () => {
    const shell = shellWithTexturedMesh();
    const deep = join('a'.repeat(150), 'b'.repeat(150));
    mkdirSync(join(shell.folder, deep), { recursive: true });
    assert.equal(shell.run(['convert', FOLDER, join(deep, '{name}.obj')]).status, 0);
    assertConverts(shell, join(deep, 'Ma pièce.obj'), 'out.glb', 'out.glb');
  });

  it('a side file may be on another drive', function () {
    const [shell, library] = [new Shell(), resolve('build/other drive')];
    if (parse(library).root === parse(shell.folder).root) this.skip();
    mkdirSync(library, { recursive: true });
    const source = shellWithTexturedMesh();
    copyFileSync(join(source.folder, FOLDER, 'Maps/Old Wood.png'), join(library, 'wood.png'));
    shell.write('a.obj', 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n');
    for (const reference of [`${library}\\wood.png`, `file:///${library.replaceAll('\\', '/')}/wood.png`]) {
      shell.write('a.mtl', `newmtl a\nmap_Kd ${reference}\n`);
      assertConverts(shell, 'a.obj', 'a.glb', 'a.glb');
    }
  });

  it('an input is not replaced by an output that differs only in letter case', () => {
    const shell = new Shell();
    shell.write('box.obj', readFileSync(casePath('open-box.obj')));
    shell.refuses('repair box.obj -o BOX.OBJ', /is also an input/);
  });

  it('wildcards work, though the shell leaves them to the program', () => {
    const shell = new Shell();
    mkdirSync(join(shell.folder, 'in'));
    for (const name of ['a (1).obj', 'B.OBJ', 'c.objx', '.d.obj'])
      shell.write(`in/${name}`, readFileSync(casePath('open-box.obj')));
    assert.equal(shell.run('convert in\\*.obj out\\{name}.ply').status, 0);
    assert.deepEqual(readdirSync(join(shell.folder, 'out')).sort(), ['B.ply', 'a (1).ply']);
    assert.match(shell.json('inspect in/?.obj').file, /B\.OBJ$/);
    shell.refuses('inspect in\\*.stl', /^in\\\*\.stl: no such file/);
  });

  it('meshlens.cmd passes on its arguments, the output and the exit code', () => {
    const shell = new Shell();
    mkdirSync(join(shell.folder, FOLDER));
    const file = join(FOLDER, 'open box.obj');
    shell.write(file, readFileSync(casePath('open-box.obj')));
    const launch = (args: string) =>
      spawnSync(`meshlens ${args}`, {
        shell: true,
        cwd: shell.folder,
        env: { ...process.env, PATH: resolve('bin'), MESHLENS_NODE: process.execPath },
        encoding: 'utf8',
      });
    const { status, stdout, stderr } = launch(`inspect "${file}" --json --fail-on holes`);
    assert.equal(status, 1, stderr);
    assert.deepEqual([JSON.parse(stdout).file, JSON.parse(stdout).holes], [file, 1]);
    assert.equal(
      launch(`solidify "${resolve('media/sample.ply')}" -o "sólido.stl" --require after.sound==true`).status,
      0,
    );
    assert.ok(existsSync(join(shell.folder, 'sólido.stl')));
    assert.equal(launch('inspect missing.obj').status, 2);
  });

  it('a console that is open for writing only, as under Electron, becomes a terminal, and a file stays one', () => {
    const shell = new Shell();
    shell.write(
      'spy.cjs',
      `if (process.env.AS_ELECTRON) process.versions.electron = '30.0.0';
      process.on('exit', () => (process.exitCode = 10 * !!process.stdout.isTTY + !!process.stderr.isTTY));`,
    );
    const terminals = (redirections: string, AS_ELECTRON?: string) =>
      spawnSync(`"${process.execPath}" --require ./spy.cjs "${CLI}" --help ${redirections}`, {
        shell: true,
        windowsHide: true, // which gives the shell a console of its own
        cwd: shell.folder,
        env: { ...process.env, AS_ELECTRON },
      }).status;
    assert.equal(terminals('>CONOUT$ 2>&1'), 0);
    assert.equal(terminals('>CONOUT$ 2>&1', 'yes'), 11);
    assert.equal(terminals('>help.txt 2>CONOUT$', 'yes'), 1);
    assert.match(shell.read('help.txt').toString(), /solidify/);
  });
});
