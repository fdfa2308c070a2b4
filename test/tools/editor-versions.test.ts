// The language-model tools in versions of VS Code that cannot be had here, each played by a few lines.
import assert from 'node:assert/strict';
import { createRequire } from 'node:module';
import { buildSync } from 'esbuild';

describe('the language-model tools, in a stand-in for VS Code', () => {
  let code: string;
  before(() => {
    const entryPoints = ['extension/commands/agent-tools.ts'];
    code = buildSync({ entryPoints, bundle: true, platform: 'node', packages: 'external', write: false })
      .outputFiles[0].text;
  });

  function register(api: object) {
    const vscode = {
      Disposable: { from: (...all) => all },
      MarkdownString: class {
        appendText = (plain) => ({ plain });
      },
      ...api,
    };
    const module = { exports: {} };
    new Function('module', 'require', code)(module, (name) =>
      name === 'vscode' ? vscode : createRequire(__filename)(name),
    );
    return module.exports.registerAgentTools({});
  }

  it('are left out of 1.90, which has no such API', () => {
    assert.deepEqual(register({ version: '1.90.0' }), []);
    assert.deepEqual(register({ version: '1.94.2', lm: {} }), []);
  });

  it('ask before they write, with the name as plain text', async () => {
    const tools = register({ version: '1.95.0', lm: { registerTool: (name, tool) => ({ name, tool }) } });
    const input = { path: 'a.stl', output: '[b](c).stl', overwrite: true };
    const questions = [];
    for (const { name, tool } of tools) {
      const { confirmationMessages } = await tool.prepareInvocation({ input });
      if (confirmationMessages) questions.push([name, confirmationMessages.message]);
    }
    assert.deepEqual(questions, [
      ['meshlens_run_steps', { plain: 'Write [b](c).stl, replacing it if it exists?' }],
    ]);
  });
});
