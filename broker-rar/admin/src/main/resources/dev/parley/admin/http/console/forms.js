import {html} from './dom.js';

export const field = (label, name, attributes) => html('label', {}, label, html('input', {name, ...attributes}));

export const choice = (label, name, options, chosen) => html('label', {}, label,
  html('select', {name}, Object.entries(options).map(([value, text]) => html('option', {value, selected: value === chosen}, text))));

export const checkbox = (label, name) => html('label', {class: 'checkbox'}, html('input', {type: 'checkbox', name, value: 'true'}), label);

/** The fields of a form that are not blank. */
export const filled = form => Object.fromEntries([...new FormData(form)].filter(([, value]) => value.trim() !== ''));

export const form = (attributes, onSubmit, ...children) => html('form', {...attributes, submit: event => {
  event.preventDefault();
  onSubmit(event.target);
}}, children);
