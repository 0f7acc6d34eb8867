import {get, rows} from './api.js';
import {arrowsOf, diagram} from './diagram.js';
import {card, empty, fill, heading, html, padded} from './dom.js';
import {live} from './live.js';
import {messageDetails} from './message.js';
import {endDialogsButton} from './repairs.js';
import {table, viewCard} from './table.js';

const ID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/i;
const SIDE = {field: 'initiator', title: 'Side', cell: row => row.initiator ? 'Initiator' : 'Target'};
const COUNTS = [{field: 'sendSequence', title: 'Sent'}, {field: 'receiveSequence', title: 'Received'}];
const COLUMNS = ['handle', 'group', 'service', SIDE, 'farService', 'contract', 'state', ...COUNTS, 'timerAt'];

export const dialogsPage = () => [
  heading('Dialogs', endDialogsButton()),
  viewCard('Endpoints', 'endpoints', {none: 'No dialog is open.', filters: {}, columns: COLUMNS}),
];

/** Looks an id up, ignoring whatever was copied with it, such as braces or the rest of a line of the log. */
export function searchPage({id: text = ''}) {
  const id = text.match(ID)?.[0];
  const read = async () => (await Promise.all(
    ['group', 'handle', 'conversation'].map(kind => rows('endpoints', {[kind]: id, size: 2})))).find(found => found.length) ?? [];
  const draw = found => {
    if (!found.length) return empty(`No open dialog has the handle, group or conversation id ${id}.`);
    const {group} = found.find(side => side.initiator) ?? found[0];
    if (result.isConnected) location.replace(`#/group?id=${group}`);
  };
  const result = id ? live(read, draw) : empty(`'${text}' is no id. An id has 32 hexadecimal digits, grouped 8-4-4-4-12.`);
  return [heading('Search'), html('div', {class: 'card'}, result)];
}

export function groupPage({id = ''}) {
  const group = id.toLowerCase();
  let chosen;
  const draw = picture => {
    const arrows = arrowsOf(picture, group);
    const details = html('div');
    const choose = one => {
      chosen = one?.key;
      drawing.querySelectorAll('[role=button]').forEach(step => step.ariaPressed = step.dataset.key === chosen);
      fill(details, one ? padded(messageDetails(one.message))
        : empty('No message is waiting. A queue WITH RETENTION = ON keeps those that were received.'));
    };
    const drawing = diagram(picture.endpoints, arrows, group, choose);
    choose(arrows.find(one => one.message && one.key === chosen)
      ?? arrows.find(one => one.message?.failures) ?? arrows.findLast(one => one.message));
    const cut = picture.truncated && html('span', {class: 'badge warn'}, 'Only the first dialogs and messages');
    return [
      html('div', {class: 'stack'},
        card('Sequence', drawing, cut), card('Endpoints', table(picture.endpoints, ['handle', 'service', SIDE, 'state', ...COUNTS]))),
      card('Message', details),
    ];
  };
  return [
    heading('Conversation group', html('span', {class: 'id quiet'}, group)),
    live(() => get('group', {id: group}), draw, {class: 'split'}),
  ];
}
