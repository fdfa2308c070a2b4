import { existsSync } from 'node:fs';
import path from 'node:path';
import { EsbuildPlugin } from 'esbuild-loader';
import MiniCssExtractPlugin from 'mini-css-extract-plugin';
import { BannerPlugin, type Configuration } from 'webpack';

const entries = (files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).filter(([, file]) => existsSync(path.join(__dirname, file))));

const typescript = { test: /\.tsx?$/, loader: 'esbuild-loader', options: { target: 'es2022' } };

export function configurations(release: boolean): Configuration[] {
  const shared: Configuration = {
    context: __dirname,
    mode: release ? 'production' : 'development',
    devtool: false,
    cache: !release && {
      type: 'filesystem',
      cacheDirectory: path.join(__dirname, 'build/webpack'),
      buildDependencies: { config: [path.join(__dirname, 'tsconfig.json')] },
      version: String(configurations),
    },
    resolve: { extensions: ['.ts', '.tsx', '.js'], symlinks: false },
    optimization: { minimizer: [new EsbuildPlugin({ target: 'es2022', css: true })] },
    performance: false,
  };
  const dist = path.join(__dirname, 'dist');

  const host: Configuration = {
    ...shared,
    name: 'host',
    target: 'node20',
    entry: {
      ...entries({
        extension: './extension/extension.ts',
        engine: './extension/engine/process.ts',
        images: './extension/engine/image-worker.ts',
        isolated: './extension/engine/files/isolation/worker.ts',
        cli: './extension/cli/main.ts',
      }),
      // Node finds the names in this form of CommonJS, so one file serves `import` too.
      'library/index': { import: './extension/library/index.ts', library: { type: 'commonjs-static' } },
    },
    output: { path: dist, chunkFilename: 'chunks/[name].js', library: { type: 'commonjs2' } },
    externals: { vscode: 'commonjs vscode' },
    node: { __dirname: false },
    module: { rules: [typescript] },
    plugins: [new BannerPlugin({ banner: '#!/usr/bin/env node', raw: true, test: /^cli\.js$/ })],
  };

  const webview: Configuration = {
    ...shared,
    name: 'webview',
    target: ['web', 'es2022'],
    entry: entries({ webview: './webview/main.ts', report: './webview/report/main.ts' }),
    // One script, since the content security policy admits it by its nonce.
    output: { path: dist, asyncChunks: false, publicPath: '', assetModuleFilename: '[name][ext]' },
    module: { rules: [typescript, { test: /\.css$/, use: [MiniCssExtractPlugin.loader, 'css-loader'] }] },
    plugins: [new MiniCssExtractPlugin()],
  };

  return [host, webview];
}
