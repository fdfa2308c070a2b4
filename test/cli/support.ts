import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchFolder } from '../support/files';
import type { Shape } from '../support/shapes';

export const CLI = resolve('dist/cli.js');

/** Where a GPU is required, the command line's tests run on it too. */
const backend = process.env.MESHLENS_REQUIRE_CUDA ? ['--backend', 'cuda'] : [];

/** A folder of its own to run the command line in. Arguments are split at spaces unless they are a list. */
export class Shell {
  readonly folder = scratchFolder();

  /** `launcher` is what runs the script. */
  constructor(private readonly launcher = [process.execPath]) {}

  write(name: string, content: string | Uint8Array) {
    writeFileSync(join(this.folder, name), content);
  }

  writeObj(name: string, { points, faces }: Shape) {
    const lines = [
      ...points.map((p) => `v ${p.join(' ')}`),
      ...faces.map((f) => `f ${f.map((v) => v + 1).join(' ')}`),
    ];
    this.write(name, lines.join('\n'));
  }

  read(name: string) {
    return readFileSync(join(this.folder, name));
  }

  files() {
    return readdirSync(this.folder).sort();
  }

  run(args: string | string[], env = {}) {
    const [program, ...first] = this.launcher;
    return spawnSync(program, [...first, CLI, ...(Array.isArray(args) ? args : args.split(' '))], {
      cwd: this.folder,
      env: { ...process.env, ...env },
      encoding: 'utf8',
      timeout: 300_000,
      killSignal: 'SIGKILL',
    });
  }

  /** The one result of a command that must succeed. */
  json(args: string) {
    const { status, stdout, stderr } = this.run([...args.split(' '), '--json', ...backend]);
    assert.equal(status, 0, stderr);
    const result = JSON.parse(stdout);
    assert.deepEqual(Object.keys(result.milliseconds).slice(0, 3), ['read', 'compute', 'write']);
    assert.ok(['cpu', 'cuda'].includes(result.backend) && Array.isArray(result.warnings));
    return result;
  }

  /** Asserts exit 2, one line on standard error, and no new file. */
  refuses(args: string, message: RegExp, env = {}) {
    const before = this.files();
    const { status, stderr } = this.run(args, env);
    assert.equal(status, 2, stderr);
    assert.match(stderr, /^[^\n]+\n$/);
    assert.match(stderr, message);
    assert.deepEqual(this.files(), before);
  }

  /** Reads a .npy file as the format's document describes it, sharing no code with the product. */
  readNpy(name: string) {
    const bytes = this.read(name);
    assert.equal(bytes.toString('latin1', 0, 8), '\x93NUMPY\x01\x00');
    const start = 10 + bytes.readUInt16LE(8);
    assert.equal(start % 64, 0);
    const header = /^\{'descr': '<f([48])', 'fortran_order': False, 'shape': (\(.*\)), \} *\n$/;
    const [, width, shape] = header.exec(bytes.toString('latin1', 10, start));
    const data = Uint8Array.from(bytes.subarray(start)).buffer;
    return { shape, values: width === '4' ? new Float32Array(data) : new Float64Array(data) };
  }
}

/** A .npy file of the given values, which are in the file's order. */
export function npy(
  values: number[],
  { type = '<f8', shape = `(${values.length / 3}, 3)`, fortran = false, version = 1 } = {},
) {
  const header = `{'descr': '${type}', 'fortran_order': ${fortran ? 'True' : 'False'}, 'shape': ${shape}, }\n`;
  const length = Buffer.alloc(version === 1 ? 2 : 4);
  length.writeUInt16LE(header.length);
  const data = Buffer.from((type.endsWith('4') ? Float32Array : Float64Array).from(values).buffer);
  if (type === '>f4') data.swap32();
  if (type === '>f8') data.swap64();
  return Buffer.concat([
    Buffer.from('\x93NUMPY', 'latin1'),
    Buffer.of(version, 0),
    length,
    Buffer.from(header),
    data,
  ]);
}
