import '@vscode/codicons/dist/codicon.css';
import './styles/page.css';
import './styles/controls.css';
import './styles/grid.css';
import './styles/selection.css';
import './styles/views.css';
import './styles/waits.css';
import './styles/comparison.css';
import { render } from 'preact';
import { App } from './app';

render(<App />, document.getElementById('report') as HTMLElement);
