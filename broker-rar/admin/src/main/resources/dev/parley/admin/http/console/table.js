import {file, get} from './api.js';
import {button, card, empty, html, save} from './dom.js';
import {badge, duration, idLink, number, queueLink, time, words} from './format.js';
import {live} from './live.js';

const PAGE = 25;
const CSV_ROWS = 10_000;
/** The fields that tell a row from the others, and that stay while its figures change. */
const KEYS = ['id', 'client', 'handle', 'sequence', 'group', 'branch', 'holder', 'name', 'queue', 'causeId', 'topic', 'subscription'];
const BY_FIELD = {
  handle: idLink, group: idLink, conversation: idLink, queue: queueLink, state: badge, status: badge, validation: words,
  since: time, at: time, place: badge, reason: text => /^[A-Z_]+$/.test(text) ? words(text) : text,
};

/** A long name that is a URI may wrap after a slash. */
const breakable = text => text.length > 30 ? text.split(/(?<=\/)(?!\/)/).map(part => [part, html('wbr')]) : text;

function show(field, value) {
  if (value == null) return html('span', {class: 'quiet'}, '–');
  if (BY_FIELD[field]) return BY_FIELD[field](value);
  if (field.endsWith('At')) return time(value);
  if (field.endsWith('Millis')) return duration(value);
  if (Array.isArray(value)) return value.map(item => html('div', {}, breakable(item)));
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return typeof value === 'number' ? number(value) : breakable(value);
}

/** A column is a field's name, or {field, title, cell, wide}. A wide one holds sentences, and gets a line of its own. */
export function table(rows, columns = Object.keys(rows[0])) {
  const given = columns.filter(Boolean).map(column => typeof column === 'string' ? {field: column} : column);
  const all = given.filter(column => !column.wide);
  const classes = all.map(({field}) => rows.some(row => typeof row[field] === 'number') && 'number');
  const title = column => column.title ?? words(column.field.replace(/(?<=.)(At|Millis)$/, ''));
  const cell = (column, row) => column.cell ? column.cell(row) : show(column.field, row[column.field]);
  const lines = row => html('tbody', {'data-key': KEYS.map(key => row[key]).join()},
    html('tr', {}, all.map((column, i) => html('td', {class: classes[i], 'data-title': title(column)}, html('div', {}, cell(column, row))))),
    given.filter(column => column.wide && row[column.field]).map(column => html('tr', {class: 'wide'},
      html('td', {colspan: all.length}, html('span', {class: 'quiet'}, `${title(column)}: `), cell(column, row)))));
  return html('div', {class: 'scroll'}, html('table', {},
    html('thead', {}, html('tr', {}, all.map((column, i) => html('th', {class: classes[i]}, title(column))))), rows.map(lines)));
}

export const actions = cell => ({field: 'actions', title: '', cell: row => html('div', {class: 'row'}, cell(row))});

export const csvButton = (view, parameters = {}) =>
  button('CSV', () => save(`parley-${view}.csv`, file(`views/${view}`, {...parameters, format: 'csv'})),
    {title: parameters.size ? `Download the first ${number(parameters.size)} rows` : 'Download'});

/**
 * A view in a card. With `filters`, even empty ones, it is read a page at a time. Without the words for `none`, it is
 * hidden while it has no rows.
 */
export function viewCard(title, view, {none, columns, filters}) {
  const starts = [null];
  let next = null;
  const turn = move => () => {
    earlier.disabled = later.disabled = true;
    move();
    content.refresh();
  };
  const earlier = button('Previous', turn(() => starts.pop()), {hidden: true});
  const later = button('Next', turn(() => starts.push(next)), {hidden: true});
  const read = async () => ({
    number: starts.length,
    ...await get(`views/${view}`, filters && {...filters, size: PAGE, after: starts.at(-1)}),
  });
  const content = live(read, page => {
    next = page.next;
    earlier.disabled = page.number === 1;
    later.disabled = !next;
    earlier.hidden = later.hidden = earlier.disabled && later.disabled;
    whole.hidden = !none && !page.rows.length && page.number === 1;
    if (!page.rows.length && next) return empty('None so far. Next searches further.');
    if (!page.rows.length) return empty(page.number > 1 ? 'There are no more.' : none);
    return table(page.rows, columns);
  });
  const whole = card(title, content, earlier, later, csvButton(view, filters && {...filters, bodies: undefined, size: CSV_ROWS}));
  whole.hidden = !none;
  return whole;
}
