import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

/** Imports point one way: files in `folder` may not import from the folders or modules named. */
const forbid = (folder, folders, modules = []) => ({
  files: [`${folder}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [`^(\\.\\./)+(extension/|webview/)?(${folders.join('|')})(/|$)`, ...modules].map(
          (regex) => ({
            regex,
            message: `${folder} may not depend on this: see docs/architecture.md.`,
          }),
        ),
      },
    ],
  },
});

const FRONT_ENDS = ['library', 'tools', 'editor', 'commands', 'cli'];

/** The folders of webview/, lowest first. Each may import only from those before it. */
const WEBVIEW = [
  'host',
  'model',
  'state',
  'layers',
  'controls',
  'scene',
  'drawables',
  'frame',
  'panels',
  'shell',
];

/** Of the extension, a webview may import only the protocol. */
const forbidInWebview = (folder, folders = [], modules = []) =>
  forbid(folder, ['engine', ...FRONT_ENDS, ...folders], ['^vscode$', '^node:', ...modules]);

export default defineConfig(
  globalIgnores(['build', 'dist', '.gpu', '.vscode-test']),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: { process: 'readonly' } },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  forbid('extension/protocol', ['engine', ...FRONT_ENDS, 'webview'], ['^vscode$', '^node:']),
  forbid('extension/engine', [...FRONT_ENDS, 'webview'], ['^vscode$']),
  forbid('extension/library', [...FRONT_ENDS, 'webview'], ['^vscode$']),
  forbid('extension/tools', [...FRONT_ENDS, 'webview'], ['^vscode$']),
  forbid('extension/variables', [...FRONT_ENDS, 'webview']),
  forbid('extension/editor', ['cli', 'webview']),
  forbid('extension/commands', ['cli', 'webview']),
  forbid('extension/cli', ['editor', 'commands', 'webview'], ['^vscode$']),
  forbidInWebview('webview'),
  WEBVIEW.map((name, index) =>
    forbidInWebview(`webview/${name}`, [...WEBVIEW.slice(index + 1), 'report', 'main']),
  ),
  // The folder report is a page of its own, which draws no mesh.
  forbidInWebview('webview/report', ['model', ...WEBVIEW.slice(WEBVIEW.indexOf('scene')), 'main']),
  // Every folder uses it.
  { ...forbidInWebview('webview', [], ['^\\./']), files: ['webview/format.ts'] },
);
