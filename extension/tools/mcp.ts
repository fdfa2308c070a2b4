// The tools over the Model Context Protocol, on standard input and output.
import { homedir } from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type CallToolResult,
  fromJsonSchema,
  type JsonSchemaType,
  type jsonSchemaValidator,
  McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import manifest from '../../package.json';
import type { Progress } from '../protocol/engine';
import { EngineError } from '../protocol/errors';
import { ABOUT_ANSWERS, type Answer, callTool, failedAnswer, TOOLS } from '.';
import { schemaOf } from './schema';
import type { Workplace } from './tool';

/** callTool checks the input, in the same words everywhere. */
const unchecked: jsonSchemaValidator = {
  getValidator: () => (input) => ({ valid: true, data: input as never, errorMessage: undefined }),
};

/** Those that the user gave, else the client's, else the working folder. */
async function rootsOf(given: string[], { server }: McpServer, canAsk: boolean): Promise<string[]> {
  if (given.length > 0) return given;
  const listed = canAsk && server.getClientCapabilities()?.roots ? (await server.listRoots()).roots : [];
  if (listed.length > 0) return listed.map(({ uri }) => fileURLToPath(uri));
  // A client without a project starts its servers in one of these, and nobody has chosen to share all that.
  const folder = process.cwd();
  if (folder !== homedir() && folder !== path.parse(folder).root) return [folder];
  throw new EngineError('usage', 'no folder may be used. The user must name one, as in: meshlens mcp FOLDER');
}

function progressTo({ mcpReq }: ServerContext): ((progress: Progress) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  // The protocol wants a number that only grows, and each stage's fraction starts again.
  let progress = 0;
  return ({ stage, fraction }) => {
    const params = {
      progressToken,
      progress: ++progress,
      message: `${stage}: ${Math.round(100 * fraction)}%`,
    };
    mcpReq.notify({ method: 'notifications/progress', params }).catch(() => undefined); // The client has left.
  };
}

function resultOf({ text, png, failed }: Answer): CallToolResult {
  const images = png
    ? [{ type: 'image' as const, mimeType: 'image/png', data: Buffer.from(png).toString('base64') }]
    : [];
  return { content: [{ type: 'text', text }, ...images], isError: failed };
}

/** Serves until standard input ends. */
export function serveTools(workplace: Workplace): void {
  serveStdio(({ era }) => {
    const { name, displayName: title, version } = manifest;
    const server = new McpServer(
      { name, title, version },
      { instructions: `${manifest.description} ${ABOUT_ANSWERS}` },
    );
    for (const [name, tool] of Object.entries(TOOLS)) {
      const { title, description, writes } = tool;
      const inputSchema = fromJsonSchema(schemaOf(tool) as JsonSchemaType, unchecked);
      const annotations = { readOnlyHint: !writes, destructiveHint: !!writes, openWorldHint: false };
      server.registerTool(name, { title, description, inputSchema, annotations }, async (input, context) => {
        const options = {
          ...workplace.options,
          signal: context.mcpReq.signal,
          onProgress: progressTo(context),
        };
        // Only the protocol's older versions let a server ask for the roots.
        const answer = await rootsOf(workplace.roots, server, era === 'legacy').then(
          (roots) => callTool(tool, input, { ...workplace, roots, options }),
          failedAnswer,
        );
        return resultOf(answer);
      });
    }
    return server;
  });
}
