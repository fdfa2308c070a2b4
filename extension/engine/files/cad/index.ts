import { EngineError } from '../../../protocol/errors';
import { DEFAULT_TESSELLATION, tessellation as tolerance } from '../../../protocol/table/options';
import type { HostCall } from '../../host-call';
import { distFolder } from '../../load-addon';
import { isolated } from '../isolation';
import { compileLibrary } from '../isolation/libraries';
import { checkLimit, LIMITS } from '../limits';
import { quoted } from '../refuse';
import type { CadInput } from './read';

export async function tessellate(call: HostCall, format: CadInput['format'], bytes: Uint8Array) {
  checkLimit(bytes.length, LIMITS.textBytes, 'bytes of text');
  const { tessellation = DEFAULT_TESSELLATION } = call;
  if (!tolerance().safeParse(tessellation).success) {
    const message = `cannot be tessellated to ${quoted(`${tessellation}`)}`;
    throw new EngineError('usage', message, { setting: 'tessellation' });
  }
  // Open CASCADE does the whole file in one call, and says nothing meanwhile.
  const seconds = LIMITS.silentSeconds + (LIMITS.cadSecondsPerMiB * bytes.length) / 2 ** 20;
  const library = await compileLibrary(distFolder, 'occt-import-js');
  return isolated(call, 'cad', { library, format, bytes, tessellation }, { reader: 'Open CASCADE', seconds });
}
