import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Points the webview at a bundle in dist/. Nothing from a mesh file goes into the page's source. */
export function loadPage(webview: vscode.Webview, extensionUri: vscode.Uri, bundle: string): void {
  const dist = vscode.Uri.joinPath(extensionUri, 'dist');
  const asset = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name));
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource}`,
    'img-src data:',
    `font-src ${webview.cspSource}`,
  ].join('; ');
  webview.options = { enableScripts: true, localResourceRoots: [dist] };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Mesh Lens</title>
    <link rel="stylesheet" href="${asset(`${bundle}.css`)}">
  </head>
  <body>
    <div id="root"><p class="starting">Starting Mesh Lens…</p></div>
    <script nonce="${nonce}" src="${asset(`${bundle}.js`)}"></script>
  </body>
</html>`;
}
