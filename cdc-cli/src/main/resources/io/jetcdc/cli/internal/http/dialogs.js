// The dialogs that ask before a change. Each function returns when its dialog has closed.
import {call, pathOf} from './api.js';

/** Shows a dialog until `submit(form, button, report)` returns true; what it throws is shown in the dialog. */
function ask(id, name, prepare, submit) {
  const dialog = document.getElementById(id);
  const form = dialog.querySelector('form');
  const outcome = form.querySelector('.outcome');
  const report = (...notices) => {
    outcome.replaceChildren(...notices.map(([tone, text]) =>
      Object.assign(document.createElement('p'), {className: `notice ${tone}`, textContent: text})));
    outcome.scrollIntoView({block: 'nearest'});
  };
  form.reset();
  outcome.replaceChildren();
  form.querySelector('.name')?.replaceChildren(name);
  form.querySelector('.cancel').onclick = () => dialog.close();
  form.onsubmit = async event => {
    event.preventDefault();
    if (form.ariaBusy === 'true') return;
    form.ariaBusy = 'true';
    report(['', 'Working…']);
    try {
      if (await submit(form.elements, event.submitter?.value, report)) dialog.close();
    } catch (error) {
      if (!dialog.open) dialog.showModal();
      report(['bad', error.message]);
    } finally {
      form.ariaBusy = 'false';
    }
  };
  prepare(form.elements);
  dialog.showModal();
  return new Promise(resolve => dialog.addEventListener('close', () => {
    for (const password of form.querySelectorAll('[type=password]')) password.value = '';
    resolve();
  }, {once: true}));
}

/** An empty field is left out of the request. */
const given = field => field.value.trim() || undefined;

function describe(what, applied) {
  const tables = applied.tables.length ? [`Tables: ${applied.tables.join(', ')}`] : [];
  return [applied.changed ? what : 'It had this definition already.', ...tables, ...applied.warnings].join('\n');
}

function definitionOf(fields) {
  const secret = given(fields.secret);
  return {
    name: given(fields.namedItem('name')),
    source: {
      url: given(fields.url),
      password: secret ? `\${secret:${secret}}` : fields.password.value,
      tables: given(fields.tables),
      columns: given(fields.columns),
    },
    ...fields.destination.value === 'map'
      ? {map: {name: given(fields.map)}}
      : {kafka: {servers: given(fields.servers), format: fields.format.value, 'schema-registry': given(fields.registry)}},
  };
}

export function askAdd(tell) {
  return ask('add-dialog', '', fields => {
    fields.destination.onchange = () => {
      fields.toMap.hidden = fields.toMap.disabled = fields.destination.value !== 'map';
      fields.toKafka.hidden = fields.toKafka.disabled = fields.destination.value === 'map';
    };
    fields.destination.onchange();
  }, async (fields, button, report) => {
    const definition = definitionOf(fields);
    const checks = await call('POST', 'checks', definition);
    const notices = checks.findings.map(({fatal, problem, remedy}) =>
      [fatal ? 'bad' : 'warn', `${fatal ? 'Problem' : 'Warning'}: ${problem}${remedy && `\nRemedy: ${remedy}`}`]);
    if (checks.ready) {
      notices.push(['good', `The checks have passed.${checks.tables.length ? ` Tables: ${checks.tables.join(', ')}` : ''}`]);
    }
    report(...notices);
    if (!checks.ready || button === 'check') return false;
    report(...notices, ['', 'Starting…']);
    tell(describe(`${definition.name} is added.`, await call('POST', 'changelogs', definition)));
    return true;
  });
}

export function askUpdate(status, say) {
  return ask('update-dialog', status.name, fields => {
    fields.tables.value = status.tables.join(', ');
  }, async fields => {
    const source = {
      tables: given(fields.tables),
      columns: given(fields.columns),
      password: fields.password.value || undefined,
      'refresh-on-lost-position': fields.recover.checked || undefined,
    };
    say(describe('Changed.', await call('PATCH', pathOf(status.name), {source})));
    return true;
  });
}

export function askRefresh(status, say) {
  const literally = name => `(?-i:\\Q${name.replaceAll('\\E', '\\E\\\\E\\Q')}\\E)`;
  return ask('refresh-dialog', status.name, fields => {
    fields.table.replaceChildren(
      new Option('All tables', '.*'), ...status.captured.map(({table}) => new Option(table, literally(table))));
  }, async fields => {
    const {done} = await call('POST', pathOf(status.name, `/refresh?timeout=3&table=${encodeURIComponent(fields.table.value)}`));
    say(done ? 'Refreshed.' : 'The refresh was asked for. The tables above show how far it is.');
    return true;
  });
}

export function askRemove(status, tell) {
  return ask('remove-dialog', status.name, () => {}, async fields => {
    const {warnings} = await call('DELETE', pathOf(status.name, `?detach=${fields.detach.checked}`));
    tell([`${status.name} is ${fields.detach.checked ? 'detached' : 'removed'}.`, ...warnings].join('\n'));
    return true;
  });
}
