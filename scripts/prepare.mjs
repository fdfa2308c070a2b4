// Builds the command line when npm packs this checkout, or installs it elsewhere from a path or a git URL.
// npm also runs this after installing the checkout's own dependencies, which needs no build.
import { spawnSync } from 'node:child_process';
import { realpathSync } from 'node:fs';

const { npm_command: command, npm_config_local_prefix: project, npm_config_global: global } = process.env;
const elsewhere = global === 'true' || realpathSync(project) !== process.cwd();
const wanted = elsewhere || command === 'pack' || command === 'publish';

// npm 10 runs this even under --ignore-scripts.
if (wanted && process.env.npm_config_ignore_scripts !== 'true') {
  // The outer npm's settings are not meant for this checkout, and its standard output may be read as JSON.
  const env = {
    ...process.env,
    npm_config_global: 'false',
    npm_config_dry_run: 'false',
    MESHLENS_INSTRUMENTS: 'OFF',
  };
  const { status } = spawnSync('npm run -s build -- --minify', { shell: true, env, stdio: ['ignore', 2, 2] });
  process.exit(status ?? 1);
}
