// One change log. Whatever comes from the member is set as text, never as markup.
import {call, pathOf} from './api.js';
import {createChart} from './chart.js';
import {askRefresh, askRemove, askUpdate} from './dialogs.js';
import {bytes, count, duration, setText} from './format.js';

const HISTORY_MILLIS = 3_600_000;
const SHOWN_TABLES = 50;
const SHOWN_KEYS = 10;

export class Card {
  element = document.getElementById('card').content.firstElementChild.cloneNode(true);
  #samples = [];
  #status;
  #drawLag = createChart(this.#part('.lag'), 'lagMillis', duration, 1000);
  #drawRate = createChart(this.#part('.rate'), 'recordsPerSecond', count, 10);

  /** `page` can `reload()` the statuses and `tell(text)` what outlasts the card. */
  constructor(name, page) {
    this.name = name;
    this.element.dataset.name = name;
    this.element.setAttribute('aria-label', name);
    this.#part('h2').textContent = name;
    const say = text => this.#say(text);
    const actions = {
      pause: () => this.#run('Pausing…', () => call('POST', pathOf(name, '/pause')).then(() => 'Paused.')),
      resume: () => this.#run('Resuming…', () => call('POST', pathOf(name, '/resume')).then(resumed, failedAgain)),
      verify: () => this.#run('Comparing with the database…', () => this.#verify('')),
      repair: () => this.#run('Repairing…', () => this.#verify('?repair=true')),
      refresh: () => askRefresh(this.#status, say),
      update: () => askUpdate(this.#status, say),
      remove: () => askRemove(this.#status, page.tell),
    };
    for (const button of this.element.querySelectorAll('button')) {
      button.addEventListener('click', async () => {
        if (this.element.ariaBusy === 'true') return;
        page.tell('');
        await actions[button.dataset.action]();
        await page.reload();
      });
    }
  }

  async loadHistory() {
    const fresh = await call('GET', pathOf(this.name, `/history?after=${this.#samples.at(-1)?.time ?? 0}`));
    const all = this.#samples.concat(fresh);
    this.#samples = all.filter(sample => sample.time > all.at(-1).time - HISTORY_MILLIS);
  }

  show(status) {
    this.#status = status;
    const tone = toneOf(status);
    this.element.className = `card ${tone}`;
    this.#part('.badge').className = `badge ${tone}`;
    setText(this.#part('.badge'), status.phase ? `${status.state}, ${status.phase}` : status.state);
    setText(this.#part('.route'), `${status.source} → ${status.destination}`);
    this.#showProblem(status, tone);
    this.#drawLag(this.#samples, status.lagMillis);
    this.#drawRate(this.#samples, status.recordsPerSecond);
    const heard = status.sinceHeardMillis;
    setText(this.#part('.heard'), heard === null ? '–' : heard < 2000 ? 'just now' : `${duration(heard)} ago`);
    setText(this.#part('.unread'), status.lagBytes === null ? '–' : bytes(status.lagBytes));
    setText(this.#part('.position'), status.position ?? '–');
    this.#showTables(status);
    const running = status.state === 'running';
    this.#offer({resume: !running && status.state !== 'starting', pause: status.state !== 'paused', refresh: running, verify: running});
  }

  #showProblem(status, tone) {
    const problem = status.problem ?? (status.healthy ? null : 'The database has not been heard for over 15 s.');
    const remedy = status.problem ? status.remedy : status.phase === 'blocked'
      ? 'the destination takes nothing, so look there first.'
      : 'check the database and the network. On PostgreSQL a new slot also waits for open transactions.';
    const box = this.#part('.problem');
    box.hidden = !problem;
    box.className = `problem notice ${tone === 'bad' ? 'bad' : 'warn'}`;
    setText(this.#part('.what'), problem ?? '');
    this.#part('.remedy').hidden = !remedy;
    setText(this.#part('.remedy span'), remedy ?? '');
  }

  #showTables(status) {
    const busyFirst = (a, b) => (a.state === 'streaming') - (b.state === 'streaming');
    const all = status.captured;
    const tables = all.length > SHOWN_TABLES ? [...all].sort(busyFirst).slice(0, SHOWN_TABLES) : all;
    const body = this.#part('tbody');
    while (body.rows.length > tables.length) body.deleteRow(-1);
    while (body.rows.length < tables.length) body.append(document.getElementById('row').content.cloneNode(true));
    tables.forEach((table, i) => showTable(body.rows[i], table, status));
    this.#part('table').hidden = !tables.length;
    this.#part('.more').hidden = tables.length === all.length;
    setText(this.#part('.more'), `And ${all.length - tables.length} more tables.`);
  }

  /** A button that goes must not take the keyboard's place with it. */
  #offer(actions) {
    for (const [action, offered] of Object.entries(actions)) {
      const button = this.#part(`[data-action=${action}]`);
      if (!offered && document.activeElement === button) this.#part('h2').focus();
      button.hidden = !offered;
    }
  }

  async #verify(query) {
    const result = await call('POST', pathOf(this.name, `/verify${query}`));
    this.#offer({repair: !result.equal});
    if (result.equal) return 'The destination equals the database.';
    const lines = ['missing', 'stale', 'extra'].filter(kind => result[kind].count).map(kind => {
      const {count: all, keys} = result[kind];
      return `${count(all)} ${kind}: ${keys.slice(0, SHOWN_KEYS).join(', ')}${all > SHOWN_KEYS ? ', …' : ''}`;
    });
    throw new Error(['The destination differs from the database.', ...lines].join('\n'));
  }

  async #run(waiting, work) {
    this.element.ariaBusy = 'true';
    this.#say(waiting);
    try {
      this.#say(await work());
    } catch (error) {
      this.#say(error.message, 'bad');
    } finally {
      this.element.ariaBusy = 'false';
    }
  }

  #say(text, tone = '') {
    this.#part('.result').className = `result ${tone}`;
    this.#part('.result').textContent = text;
  }

  #part(selector) {
    return this.element.querySelector(selector);
  }
}

function resumed(status) {
  return status.state === 'running' && !status.problem ? 'Resumed.' : 'Resumed, but it does not read all yet.';
}

/** The card shows the reason already. */
function failedAgain(error) {
  throw error.message.includes('has failed') ? new Error('It has failed again.') : error;
}

function toneOf(status) {
  if (!status.healthy) return 'bad';
  return status.state !== 'running' || status.problem || status.phase === 'blocked' ? 'warn' : 'good';
}

function showTable(row, table, status) {
  const running = status.state === 'running';
  const reading = table.state === 'snapshot' || table.state === 'refresh';
  const total = Math.max(table.rowsRead, table.rowsEstimated);
  const left = running && table.secondsLeft !== null ? `, ${duration(table.secondsLeft * 1000)} left` : '';
  const bar = row.querySelector('progress');
  setText(row.cells[0], table.table);
  setText(row.cells[1], running ? table.state : status.state);
  bar.hidden = !reading;
  bar.value = total ? table.rowsRead / total : 0;
  bar.setAttribute('aria-label', `Rows read of ${table.table}`);
  setText(row.querySelector('span'),
    reading ? `${count(table.rowsRead)} of about ${count(total)} rows${left}` : `${count(table.records)} rows and changes`);
}
