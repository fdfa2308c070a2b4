import { existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { root, run } from './shell';
import { findCcache } from './toolchain';

interface Build {
  tools: { cmake: string; ninja: string };
  /** This and `destination` start at the checkout. */
  folder: string;
  options: Record<string, string | undefined>;
  destination: string;
  /** What to say when configuring fails. */
  advice?: string;
}

/** Configures native/ if the options have changed, builds it and installs it. */
export function cmakeBuild({ tools, folder, options, destination, advice }: Build): void {
  const env = {
    ...process.env,
    PATH: [path.dirname(tools.cmake), process.env.PATH].join(path.delimiter),
    // Paths relative to the checkout let ccache hit across clones.
    CCACHE_BASEDIR: root,
    CCACHE_NOHASHDIR: '1',
    CCACHE_DEPEND: '1',
  };
  const cmake = (...args: string[]) => run(tools.cmake, args, { env });
  const flags = Object.entries({
    CMAKE_BUILD_TYPE: 'Release',
    CMAKE_MAKE_PROGRAM: tools.ninja,
    CMAKE_CXX_COMPILER_LAUNCHER: findCcache(),
    MESHLENS_INSTRUMENTS: process.env.MESHLENS_INSTRUMENTS,
    CMAKE_EXPORT_COMPILE_COMMANDS: 'ON',
    CMAKE_INSTALL_MESSAGE: 'NEVER',
    NODE_MODULES: realpathSync(path.join(root, 'node_modules')),
    ...options,
  }).flatMap(([name, value]) => (value ? [`-D${name}=${value}`] : []));

  const stamp = path.join(root, folder, 'options.txt');
  const wanted = flags.toSorted().join('\n');
  if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
    rmSync(path.join(root, folder, 'CMakeCache.txt'), { force: true });
    rmSync(stamp, { force: true });
    try {
      cmake('-S', 'native', '-B', folder, '-G', 'Ninja', '--log-level=WARNING', ...flags);
    } catch (error) {
      throw advice ? new Error(advice, { cause: error }) : error;
    }
    writeFileSync(stamp, wanted);
  }

  cmake(
    '--build',
    folder,
    '--parallel',
    process.env.CMAKE_BUILD_PARALLEL_LEVEL ?? `${availableParallelism()}`,
  );
  const install = ['--install', folder, '--prefix', path.join(root, destination)];
  run(tools.cmake, install, { env, stdio: ['ignore', 'ignore', 'inherit'] });
}
