// The table of files: sorting, filtering, and the keys that lead to it and through it.

function sortRows(table, header) {
  const descends = header.hasAttribute('aria-sort')
    ? header.getAttribute('aria-sort') === 'ascending' : 'descends' in header.dataset;
  for (const other of table.tHead.querySelectorAll('th')) other.removeAttribute('aria-sort');
  header.setAttribute('aria-sort', descends ? 'descending' : 'ascending');
  const collator = new Intl.Collator('en', {numeric: true});
  const order = (...rows) => {
    const [a, b] = rows.map((row) => row.cells[header.cellIndex]);
    return 'key' in a.dataset ? a.dataset.key - b.dataset.key : collator.compare(a.textContent, b.textContent);
  };
  const [body] = table.tBodies;
  body.append(...[...body.rows].sort((a, b) => descends ? order(b, a) : order(a, b)));
}

/** The table is one stop for the Tab key, and the arrow keys move through its rows. */
export class FileTable {
  constructor(element) {
    this.element = element;
    this.table = element.querySelector('table');
    [this.search, this.status] = element.querySelectorAll('input, select');
    this.search.addEventListener('input', () => this.filter());
    this.status.addEventListener('change', () => this.filter());
    for (const header of this.table.tHead.querySelectorAll('th')) {
      header.querySelector('button').addEventListener('click', () => sortRows(this.table, header));
    }
    element.addEventListener('keydown', (event) => this.step(event));
    document.querySelector('.back').addEventListener('click', () => this.focus());
    addEventListener('keydown', (event) => {
      if (event.target === this.search || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === 'Escape') this.focus();
      if (event.key !== '/') return;
      event.preventDefault();
      this.search.select();
      this.search.focus();
    });
    this.filter();
  }

  links(rows = 'tr') {
    return [...this.table.querySelectorAll(`${rows} a`)];
  }

  filter() {
    const words = this.search.value.toLowerCase().split(/\s+/);
    const rows = [...this.table.tBodies[0].rows];
    for (const row of rows) {
      const text = [...row.cells].map((cell) => cell.textContent).join(' ').toLowerCase();
      row.hidden = !words.every((word) => text.includes(word)) ||
        this.status.value !== '' && !row.classList.contains(this.status.value);
    }
    this.element.querySelector('[role=status]').textContent =
      `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
    this.makeTabStop(this.stop);
  }

  /** The first row that shows stands in for one that does not. */
  makeTabStop(wanted) {
    const shown = this.links('tr:not([hidden])');
    this.stop = shown.includes(wanted) ? wanted : shown[0];
    for (const link of this.links()) link.tabIndex = link === this.stop ? 0 : -1;
  }

  markOpen(id) {
    const open = this.links().find((link) => link.hash === `#${id}`);
    for (const link of this.links()) link.closest('tr').setAttribute('aria-current', link === open);
    this.makeTabStop(open);
  }

  focus() {
    (this.stop ?? this.search).focus();
  }

  step(event) {
    const shown = this.links('tr:not([hidden])');
    const at = shown.indexOf(event.target);
    const moves = event.target === this.search ? {ArrowDown: 0, Enter: 0}
      : at >= 0 && {ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: shown.length - 1};
    const next = moves[event.key];
    if (next === undefined) return;
    event.preventDefault();
    if (shown[next]) this.makeTabStop(shown[next]);
    (next < 0 ? this.search : this.stop)?.focus();
  }
}
