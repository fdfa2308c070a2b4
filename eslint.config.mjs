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
        patterns: [`^(\\.\\./)+(extension/)?(${folders.join('|')})(/|$)`, ...modules].map((regex) => ({
          regex,
          message: `${folder} may not depend on this: see docs/architecture.md.`,
        })),
      },
    ],
  },
});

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
  forbid('extension/protocol', ['engine', 'editor', 'commands', 'cli', 'webview'], ['^vscode$', '^node:']),
  forbid('extension/engine', ['editor', 'commands', 'cli', 'webview'], ['^vscode$']),
  forbid('extension/editor', ['cli', 'webview']),
  forbid('extension/commands', ['cli', 'webview']),
  forbid('extension/cli', ['editor', 'commands', 'webview'], ['^vscode$']),
  forbid('webview', ['engine', 'editor', 'commands', 'cli'], ['^vscode$', '^node:']),
);
