import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import '../styles/controls.css';
import '../styles/report.css';
import { h, render } from 'preact';
import { showTooltips } from '../controls/tooltips';
import { Page } from './page';
import { receive, request } from './state';

showTooltips();
const root = document.getElementById('root')!;
root.replaceChildren();
render(h(Page, null), root);
window.addEventListener('message', ({ data }) => receive(data));
request({ type: 'ready' });
