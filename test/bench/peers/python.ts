import { join } from 'node:path';

import { condaEnvironment } from '../../../scripts/lib/conda';

/** The interpreter that has the peers, which are installed on first use. */
export function peersPython(): string {
  const prefix = process.env.MESHLENS_PEERS ?? condaEnvironment('peers', join(__dirname, 'environment.yml'));
  if (!prefix)
    throw new Error('The peers need micromamba, mamba or conda, or their environment in MESHLENS_PEERS.');
  return join(prefix, 'bin/python');
}
