import {get, rows, session} from './api.js';
import {arrowsOf, diagram, diagramRoom, sidesOf} from './diagram.js';
import {address, card, empty, fill, heading, html, link, padded} from './dom.js';
import {ID, number, words} from './format.js';
import {choice, field, filled, form} from './forms.js';
import {live} from './live.js';
import {messageDetails} from './message.js';
import {tile} from './queues.js';
import {endDialogsButton} from './repairs.js';
import {table, viewCard} from './table.js';

const SIDE = {field: 'initiator', title: 'Side', cell: row => row.initiator ? 'Initiator' : 'Target'};
const COUNTS = [{field: 'sendSequence', title: 'Sent'}, {field: 'receiveSequence', title: 'Received'}];
const COLUMNS = ['conversation', 'handle', 'group', 'service', SIDE, 'farService', 'contract', 'state', ...COUNTS, 'timerAt'];

const stateTiles = counts => Object.entries(counts).filter(([, count]) => count > 0)
  .map(([state, count]) => link('dialogs', {state}, tile(words(state), number(count)), {'data-key': state}));

function filterForm({state, service, farService}) {
  const states = Object.keys(session.broker.endpoints).map(name => [name, words(name)]);
  return form({class: 'card padded filters'}, given => location.hash = address('dialogs', filled(given)),
    choice('State', 'state', {'': 'Any', ...Object.fromEntries(states)}, state),
    field('Service', 'service', {placeholder: 'Any', value: service, spellcheck: 'false'}),
    field('Far service', 'farService', {placeholder: 'Any', value: farService, spellcheck: 'false'}),
    html('button', {}, 'Filter'));
}

export function dialogsPage({state, service, farService}) {
  const filters = {state, service, farService};
  return [
    heading('Dialogs', endDialogsButton(filters)),
    live(async () => (await get('broker')).endpoints, stateTiles, {class: 'tiles'}),
    filterForm(filters),
    viewCard('Endpoints', 'endpoints', {none: state || service || farService ? 'No dialog matches.' : 'No dialog is open.', filters, columns: COLUMNS}),
  ];
}

/** Looks an id up, ignoring whatever was copied with it, such as braces or the rest of a line of the log. */
export function searchPage({id: text = ''}) {
  const id = text.match(ID)?.[0];
  const read = async () => {
    const lists = await Promise.all(['group', 'handle', 'conversation'].map(kind => rows('endpoints', {[kind]: id, size: 2})));
    const found = lists.find(sides => sides.length);
    return found ? {found} : {message: await get('message', {id}).catch(error => error.status === 404 ? null : Promise.reject(error))};
  };
  const draw = ({found, message}) => {
    if (message) return padded(messageDetails({...message, id}));
    if (!found) return empty(`No open dialog, group or failed message has the id ${id}.`);
    const {group, conversation} = found.find(side => side.initiator) ?? found[0];
    if (result.isConnected) location.replace(address('group', {id: group, conversations: conversation}));
  };
  const result = id ? live(read, draw) : empty(`'${text}' is no id. An id has 32 hexadecimal digits, grouped 8-4-4-4-12.`);
  return [heading('Search'), html('div', {class: 'card'}, result)];
}

export function groupPage({id = '', conversations: named}) {
  const group = id.toLowerCase();
  let conversations = named;
  let chosen;
  const draw = picture => {
    // The address names the dialogs, so that it still finds their far sides when the group itself has gone.
    const drawn = picture.endpoints.map(side => side.conversation);
    conversations = [...new Set([...(conversations ?? '').split(',').filter(one => drawn.includes(one)), ...drawn])].join();
    if (content.isConnected) history.replaceState(null, '', address('group', {id: group, conversations}));
    const arrows = arrowsOf(picture, group);
    const details = html('div');
    const choose = one => {
      chosen = one?.key;
      drawing.querySelectorAll('[role=button]').forEach(step => step.ariaPressed = step.dataset.key === chosen);
      fill(details, one ? padded(messageDetails(one.message))
        : empty('No message is waiting. A queue WITH RETENTION = ON keeps those that were received.'));
    };
    const drawing = diagram(picture, arrows, group, choose);
    choose(arrows.find(one => one.message && one.key === chosen)
      ?? arrows.find(one => one.message?.failures) ?? arrows.findLast(one => one.message));
    const cut = picture.truncated && html('span', {class: 'badge warn'}, 'Not all dialogs and messages are shown');
    return [
      html('div', {class: 'stack'},
        card('Sequence', drawing, cut), card('Endpoints', table(sidesOf(picture), ['conversation', 'handle', 'service', SIDE, 'state', ...COUNTS]))),
      card('Message', details),
    ];
  };
  const content = live(async () => ({...await get('group', {id: group, conversations}), room: diagramRoom()}), draw, {class: 'split'});
  return [heading('Conversation group', html('span', {class: 'id quiet'}, group)), content];
}
