import {rows} from './api.js';
import {button, empty, heading, html, link, padded, showDetails} from './dom.js';
import {badge, counted, queueLink, withIdLinks, words} from './format.js';
import {live} from './live.js';
import {quoted} from './message.js';
import {branchButtons, branchColumns, enableButton, endDialogsButton, parkedButtons, parkedColumns} from './repairs.js';
import {csvButton, viewCard} from './table.js';

const REMEDIES = {STATEMENT: 'Remedy, in T-SQL', COMMAND: 'Remedy, on the command line'};

const queueOf = object => object.match(/^queue (\[.*])$/s)?.[1];

/** The buttons that mend a finding, or else a link to the page that has them. */
function repairsOf({kind, object}, {parked, branches}) {
  switch (kind) {
    case 'QUEUE_DISABLED': return enableButton(queueOf(object));
    case 'GROUP_PARKED': return parked.filter(row => object.includes(row.group)).map(parkedButtons);
    case 'BRANCH_IN_DOUBT':
    case 'BRANCH_FORCED': return branches.filter(row => object.endsWith(` ${row.branch}`)).map(branchButtons);
    case 'HALF_ENDED_DIALOGS': return endDialogsButton({service: object.match(/^service '(.*)'$/s)?.[1]});
    case 'LOCK_HELD': return link('readers', {}, 'Lock holders');
    case 'MESSAGES_SET_ASIDE': return link('failures', {}, 'Failures');
    default: return null;
  }
}

function findingCard(finding, subjects) {
  const {severity, kind, object, cause, remedy, remedyForm, detail} = finding;
  return html('section', {class: 'card', 'data-key': kind + object},
    html('div', {class: 'row'}, badge(severity),
      html('h2', {}, `${words(kind)}: `, queueOf(object) ? ['queue ', queueLink(queueOf(object))] : withIdLinks(object)),
      detail && button('Evidence', () => showDetails(words(kind), quoted(object, detail))), repairsOf(finding, subjects)),
    padded(html('p', {}, withIdLinks(cause)), REMEDIES[remedyForm] ? quoted(REMEDIES[remedyForm], remedy) : html('p', {}, withIdLinks(remedy))));
}

const readFindings = async () => {
  const [findings, parked, branches] = await Promise.all([rows('findings'), rows('parked-groups'), rows('branches')]);
  return {findings, parked, branches};
};

export const findingsPage = () => [
  heading('Findings', endDialogsButton(), csvButton('findings')),
  live(readFindings, ({findings, ...subjects}) => findings.length ? findings.map(finding => findingCard(finding, subjects))
    : html('div', {class: 'card'}, empty('Nothing is holding messages up.')), {class: 'stack'}),
  viewCard('Parked groups', 'parked-groups', {filters: {}, columns: parkedColumns()}),
  viewCard('XA branches', 'branches', {columns: branchColumns()}),
];

/** How many findings there are, in the colour of the worst. */
export const findingsSummary = () => live(() => rows('findings'), findings => link('findings', {},
  findings.length ? counted(findings.length, 'finding') : 'No findings',
  {class: `badge ${{ERROR: 'bad', WARNING: 'warn'}[findings[0]?.severity] ?? 'good'}`}), {class: 'inline'});
