import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { run, userCache } from '../lib/shell';
import { type Port, requirePrograms, testFiles } from './port';

/** The first Debian release that has Node 20. */
const RELEASE = 'trixie';

/** Tests that start no process and have small meshes. Open CASCADE is too slow here for a reader's time limit. */
const usual = [
  ...testFiles('test/engine', ['backend-choice', 'chunks', 'file-faults', 'memory', 'mesh-files', 'queue']),
  ...testFiles('test/io', [
    'native-formats',
    'side-files',
    'expected',
    'formats',
    'gltf/read',
    '3mf/helper-parts',
  ]),
  'test/io/scans',
  ...testFiles('test/io/scenes', ['isolation', 'scenes', 'usd']),
];

/** Debian's Node for Arm and the libraries that it needs, unpacked on first use. */
function armSystem(): string {
  const system = path.join(userCache, `arm-node-${RELEASE}`);
  if (existsSync(system)) return system;
  requirePrograms('mmdebstrap', 'mmdebstrap');
  const [archive, part] = [`${system}.tar`, `${system}.part`];
  rmSync(part, { recursive: true, force: true });
  mkdirSync(part, { recursive: true });
  run('mmdebstrap', ['--variant=extract', '--architectures=arm64', '--include=nodejs', RELEASE, archive]);
  // Only this folder, or qemu would show the program that system's /tmp and /dev in place of the machine's.
  run('tar', ['-xf', archive, '-C', part, './usr']);
  symlinkSync('usr/lib', path.join(part, 'lib'));
  renameSync(part, system);
  rmSync(archive);
  return system;
}

/** Node for Linux on Arm under qemu-user, which is some twenty times slower than the machine. */
export function arm(): Port {
  requirePrograms('qemu-user', 'qemu-aarch64');
  return {
    command: [path.join(__dirname, 'arm-node.sh')],
    env: { ...process.env, QEMU_LD_PREFIX: armSystem() },
    usual,
  };
}
