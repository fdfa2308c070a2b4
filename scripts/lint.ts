// Runs every linter and the type checker. With --fix, mends what can be mended.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { condaEnvironment } from './lib/conda';
import { wrongIncludes } from './lib/include-rule';
import { filesUnder, main, root, run, which } from './lib/shell';
import { findToolchain } from './lib/toolchain';
import { typesDefinedTwice } from './lib/type-names';

const nativeSources = (...folders: string[]) => filesUnder(folders, /\.(cpp|hpp|h|cu|cuh)$/);

function checkIncludes(): void {
  const wrong = nativeSources('native').flatMap((file) =>
    wrongIncludes(file, readFileSync(path.join(root, file), 'utf8')),
  );
  if (wrong.length > 0) throw new Error(wrong.join('\n'));
}

function checkTypeNames(): void {
  const headers = filesUnder(['native'], /\.hpp$/);
  const twice = typesDefinedTwice(headers.map((file) => [file, readFileSync(path.join(root, file), 'utf8')]));
  if (twice.length > 0) throw new Error(twice.join('\n'));
}

function clangFormat(fix: boolean): void {
  const program = findToolchain().clangFormat;
  if (!program) throw new Error('clang-format is missing');
  run(program, [...(fix ? ['-i'] : ['--dry-run', '--Werror']), ...nativeSources('native', 'test')]);
}

function ruff(fix: boolean): void {
  const prefix = condaEnvironment('ruff', path.join(__dirname, 'ruff.yml'));
  const program = prefix ? path.join(prefix, 'bin/ruff') : which('ruff');
  if (!program) throw new Error('ruff is missing');
  run(program, ['check', '--quiet', ...(fix ? ['--fix'] : [])]);
  run(program, ['format', '--quiet', ...(fix ? [] : ['--diff'])]);
}

main((args) => {
  const fix = args.includes('--fix');
  const tool = (name: string, ...more: string[]) => run(path.join(root, 'node_modules/.bin', name), more);
  const checks = {
    ESLint: () => tool('eslint', '--max-warnings=0', ...(fix ? ['--fix'] : [])),
    'Table of operations': () => tool('tsx', 'scripts/write-from-table.ts', ...(fix ? [] : ['--check'])),
    Prettier: () => tool('prettier', fix ? '--write' : '--check', '--log-level=warn', '.'),
    'clang-format': () => clangFormat(fix),
    Ruff: () => ruff(fix),
    'C++ includes': checkIncludes,
    'C++ names': checkTypeNames,
    TypeScript: () => tool('tsc'),
  };
  for (const [name, check] of Object.entries(checks)) {
    try {
      check();
      console.log(`ok    ${name}`);
    } catch (error) {
      console.error(`FAIL  ${name}: ${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
});
