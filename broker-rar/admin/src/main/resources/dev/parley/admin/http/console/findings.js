import {rows} from './api.js';
import {button, card, empty, heading, html, link, padded} from './dom.js';
import {badge, counted, words} from './format.js';
import {live} from './live.js';
import {quoted, showDetails} from './message.js';
import {branchColumns, disabledColumns, endDialogsButton, parkedColumns, skippedColumns} from './repairs.js';
import {csvButton, table, viewCard} from './table.js';

const REMEDIES = {STATEMENT: 'Remedy, in T-SQL', COMMAND: 'Remedy, on the command line', POSTGRESQL: 'Remedy, in PostgreSQL'};

const finding = ({severity, kind, object, cause, remedy, remedyForm, detail}) => card(`${words(kind)}: ${object}`,
  padded(html('p', {}, cause), REMEDIES[remedyForm] ? quoted(REMEDIES[remedyForm], remedy) : html('p', {}, remedy)),
  detail && button('Evidence', () => showDetails(words(kind), quoted(object, detail))), badge(severity));

const readFindings = async () => {
  const [findings, queues] = await Promise.all([rows('findings'), rows('queues')]);
  return {findings, disabled: queues.filter(queue => !queue.enabled).map(queue => ({queue: queue.name}))};
};

export const findingsPage = () => [
  heading('Findings', endDialogsButton(), csvButton('findings')),
  live(readFindings, ({findings, disabled}) => [
    findings.length ? findings.map(finding) : html('div', {class: 'card'}, empty('Nothing is holding messages up.')),
    disabled.length > 0 && card('Disabled queues', table(disabled, disabledColumns())),
  ], {class: 'stack'}),
  viewCard('Parked groups', 'parked-groups', {filters: {}, columns: parkedColumns()}),
  viewCard('XA branches', 'branches', {columns: branchColumns()}),
  viewCard('Skipped messages', 'skipped-messages', {filters: {}, columns: skippedColumns()}),
];

/** How many findings there are, in the colour of the worst. */
export const findingsSummary = () => live(() => rows('findings'), findings => link('findings', {},
  findings.length ? counted(findings.length, 'finding') : 'No findings',
  {class: `badge ${{ERROR: 'bad', WARNING: 'warn'}[findings[0]?.severity] ?? 'good'}`}), {class: 'inline'});
