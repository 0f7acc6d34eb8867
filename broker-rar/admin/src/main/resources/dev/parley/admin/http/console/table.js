import {csv, get} from './api.js';
import {button, card, empty, html} from './dom.js';
import {badge, duration, idLink, number, queueLink, time, words} from './format.js';
import {live, report} from './live.js';

const PAGE = 25;
const CSV_ROWS = 10_000;
const BY_FIELD = {
  handle: idLink, group: idLink, conversation: idLink, queue: queueLink, state: badge, status: badge, validation: words,
  since: time,
};

function show(field, value) {
  if (value == null) return html('span', {class: 'quiet'}, '–');
  if (BY_FIELD[field]) return BY_FIELD[field](value);
  if (field.endsWith('At')) return time(value);
  if (field.endsWith('Millis')) return duration(value);
  if (Array.isArray(value)) return value.map(item => html('div', {}, item));
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  return typeof value === 'number' ? number(value) : value;
}

/** A column is a field's name, or {field, title, cell}. */
export function table(rows, columns = Object.keys(rows[0])) {
  const all = columns.filter(Boolean).map(column => typeof column === 'string' ? {field: column} : column);
  const classes = all.map(({field}) => ({class: rows.some(row => typeof row[field] === 'number') && 'number'}));
  const title = column => column.title ?? words(column.field.replace(/(At|Millis)$/, ''));
  const cell = (column, row) => column.cell ? column.cell(row) : show(column.field, row[column.field]);
  return html('div', {class: 'scroll'}, html('table', {},
    html('thead', {}, html('tr', {}, all.map((column, i) => html('th', classes[i], title(column))))),
    html('tbody', {}, rows.map(row => html('tr', {}, all.map((column, i) => html('td', classes[i], cell(column, row))))))));
}

export const csvButton = (view, parameters = {}) => button('CSV', async () => {
  const file = await csv(view, parameters).catch(report);
  if (!file) return;
  const href = URL.createObjectURL(file);
  html('a', {href, download: `parley-${view}.csv`}).click();
  URL.revokeObjectURL(href);
}, {title: parameters.size ? `Download the first ${number(parameters.size)} rows` : 'Download'});

/**
 * A view in a card. With `filters`, even empty ones, it is read a page at a time. Without the words for `none`, it is
 * hidden while it has no rows. `columns` may be a function of the page.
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
    after: starts.at(-1),
    ...await get(`views/${view}`, filters && {...filters, size: PAGE, after: starts.at(-1)}),
  });
  const content = live(read, page => {
    next = page.next;
    earlier.disabled = page.number === 1;
    later.disabled = !next;
    earlier.hidden = later.hidden = earlier.disabled && later.disabled;
    whole.hidden = !none && !page.rows.length && page.number === 1;
    if (!page.rows.length) return empty(page.number > 1 ? 'There are no more.' : none);
    return table(page.rows, typeof columns === 'function' ? columns(page) : columns);
  });
  const whole = card(title, content, earlier, later, csvButton(view, filters && {...filters, size: CSV_ROWS}));
  whole.hidden = !none;
  return whole;
}
