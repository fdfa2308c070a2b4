// The thread that runs one task. It is bundled as dist/isolated.js.
import { parentPort, workerData } from 'node:worker_threads';
import { fromFailure, toFailure } from '../../../protocol/errors';
import type { SideFileAnswer, TaskCall, TaskMessage, TaskRequest } from './messages';
import { type Task, TASKS } from './tasks';

const port = parentPort!;
const send = (message: TaskMessage, buffers?: ArrayBuffer[]) => port.postMessage(message, buffers);

const waiting: ((answer: SideFileAnswer) => void)[] = [];
port.on('message', (answer: SideFileAnswer) => waiting[answer.id](answer));

const call: TaskCall = {
  warn: (message) => send({ type: 'warn', message }),
  progress: (stage, fraction) => send({ type: 'progress', stage, fraction }),
  sideFiles: {
    async read(...args) {
      const answer = await new Promise<SideFileAnswer>((resolve) =>
        send({ type: 'read', id: waiting.push(resolve) - 1, args }),
      );
      if ('failure' in answer) throw fromFailure(answer.failure);
      return answer.file;
    },
  },
};

/** The buffers that can be handed over without a copy: those that one of the value's arrays fills. */
function buffersIn(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    const { buffer, byteLength } = value;
    if (buffer instanceof ArrayBuffer && byteLength > 0 && byteLength === buffer.byteLength)
      found.add(buffer);
  } else if (typeof value === 'object' && value)
    for (const part of Object.values(value)) buffersIn(part, found);
  return found;
}

async function perform({ name, input }: TaskRequest): Promise<void> {
  const tasks: Record<string, () => Promise<Task>> = TASKS;
  const result = await (await tasks[name]())(call, input as never);
  send({ type: 'result', result }, [...buffersIn(result)]);
}

perform(workerData as TaskRequest).catch((error) => send({ type: 'failure', failure: toFailure(error) }));
