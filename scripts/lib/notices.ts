import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { findEmscripten } from './build-wasm';
import { filesUnder, root } from './shell';
import { findToolchain } from './toolchain';

interface Library {
  name: string;
  version: string;
  license: string;
}

/** The conda packages whose code is linked into the addon or shipped beside it. */
const nativeLibraries = [
  'tbb',
  'fast_float',
  'cccl',
  'cuda-cudart-static_linux-64',
  'libstdcxx-devel_linux-64',
];

/** The MCP SDK has these built into its own files, without their licences. They are installed for those. */
const insideMcpSdk = [
  'ajv',
  'ajv-formats',
  'content-type',
  'fast-deep-equal',
  'fast-uri',
  'json-schema-traverse',
];

/** The LGPL asks that its users be told, and be able to put a build of their own in its place. */
const OPEN_CASCADE = `Open CASCADE Technology (LGPL-2.1 with the Open CASCADE exception), within occt-import-js (LGPL-2.1)

STEP and IGES files are read with the facilities of Open CASCADE Technology. It is in dist/libraries/occt-import-js,
unchanged, beside both licences. You may replace the files there with a build of your own. The source of both is at
https://github.com/kovacsv/occt-import-js.`;

const read = (...parts: string[]) => readFileSync(path.resolve(root, ...parts), 'utf8');

function notice({ name, version, license }: Library, files: string[]): string {
  return [`${name} ${version} (${license})`, ...files.map((file) => read(file).trim())].join('\n\n');
}

function npmNotice(folder: string, override: Partial<Library> = {}): string {
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  return notice(
    { ...JSON.parse(read(folder, 'package.json')), ...override },
    files.map((file) => path.join(folder, file)),
  );
}

function nativeNotices(): string[] {
  const { prefix } = findToolchain();
  if (!prefix) return ["The addon uses the system's oneTBB (Apache-2.0) and fast_float (MIT)."];
  return filesUnder([path.join(prefix, 'conda-meta')], /\.json$/)
    .map((file): Library & { link: { source: string } } => JSON.parse(read(file)))
    .filter(({ name }) => nativeLibraries.includes(name))
    .map((library) => notice(library, filesUnder([path.join(library.link.source, 'info/licenses')], /./)));
}

function wasmNotices(): string[] {
  const { home } = findEmscripten();
  const version = `of Emscripten ${read(home, 'emscripten-version.txt').trim()}`;
  const part = (name: string, license: string, file: string) =>
    notice({ name, version, license }, [path.join(home, file)]);
  return [
    npmNotice(path.dirname(require.resolve('emnapi'))),
    part('The runtime', 'MIT OR NCSA', 'LICENSE'),
    part('musl', 'MIT', 'system/lib/libc/musl/COPYRIGHT'),
    part('The LLVM libraries', 'Apache-2.0 WITH LLVM-exception', 'system/lib/libcxx/LICENSE.TXT'),
  ];
}

/** Writes the licences of the packages that the bundled files come from, and of the addon's libraries. */
export function writeNotices(bundledFiles: string[]): void {
  const packages = [...bundledFiles, require.resolve('node-addon-api')].flatMap(
    (file) => /^.*node_modules\/(@[^/]+\/)?[^/]+(?=\/)/.exec(file)?.[0] ?? [],
  );
  const built = (engine: string) => existsSync(path.join(root, 'dist', engine));
  const notices = [
    ...[...new Set(packages)].sort().map((folder) => npmNotice(folder)),
    OPEN_CASCADE,
    ...insideMcpSdk.map((name) =>
      npmNotice(path.join(root, 'node_modules', name), { version: 'of the MCP SDK' }),
    ),
    ...(built('native') ? nativeNotices() : []),
    ...(built('wasm') ? wasmNotices() : []),
  ];
  const text = ['Mesh Lens includes the following software.', ...notices].join(`\n\n${'='.repeat(80)}\n\n`);
  writeFileSync(path.join(root, 'dist/THIRD-PARTY-NOTICES.txt'), `${text}\n`);
}
