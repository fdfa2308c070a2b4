// Asking a running Python for a value's arrays, by way of snapshot.py and a private temporary folder.
import { mkdir, readFile, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { temporaryPathIn } from '../engine/files/abandoned';
import { checkLimit, LIMITS } from '../engine/files/limits';
import { refuse } from '../engine/files/refuse';
import type { Interpreter } from './interpreter';

export interface Snapshot {
  /** A .npz file. */
  bytes: Uint8Array;
  colourBy: string | null;
}

/** The arrays that make one mesh. */
export type Pairing = { name: string; shape: number[] }[];

/** JSON's strings are Python's too. */
const literal = (text: string) => JSON.stringify(text);

export class Python {
  /** `script` is the path of snapshot.py. Its text is sent, since that Python may not be able to read it. */
  constructor(
    private readonly script: string,
    private readonly interpreter: Pick<Interpreter, 'evaluate'>,
  ) {}

  snapshot(expression: string): Promise<Snapshot> {
    return this.call(
      'snapshot',
      [`(${expression})`, literal(expression)],
      async (answer: Snapshot, folder) => {
        const file = path.join(folder, 'mesh.npz');
        checkLimit((await stat(file)).size, LIMITS.fileBytes, 'bytes');
        return { bytes: await readFile(file), colourBy: answer.colourBy };
      },
    );
  }

  pairings(expression: string): Promise<Pairing[]> {
    const parameters = [`(${expression})`, literal(expression), '{**globals(), **locals()}'];
    return this.call('pairings', parameters, async (answer: { pairings: Pairing[] }) => answer.pairings);
  }

  private async call<Answer, Result>(
    name: string,
    parameters: string[],
    take: (answer: Answer, folder: string) => Promise<Result>,
  ): Promise<Result> {
    const source = literal(await readFile(this.script, 'utf8'));
    const run = `(lambda scope: __import__('builtins').exec(${source}, scope) or scope['run'])({})`;
    const folder = await temporaryPathIn(tmpdir());
    await mkdir(folder, 0o700); // Only its owner may enter it.
    try {
      await this.interpreter.evaluate(
        `${run}(${[literal(name), literal(folder), ...parameters].join(', ')})`,
      );
      const answer = JSON.parse(await readFile(path.join(folder, 'answer.json'), 'utf8'));
      return await take(answer.refusal ? refuse(answer.refusal) : answer, folder);
    } finally {
      await rm(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  }
}
