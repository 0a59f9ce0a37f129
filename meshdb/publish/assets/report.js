// The table of descriptors, their histories and the charts. Data reaches the page only as text nodes.
(async () => {
  "use strict";
  const PAGE = 25;
  const byId = (id) => document.getElementById(id);
  const { specs, kinds, tested } = JSON.parse(byId("settings").textContent);
  const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  }
  const link = (href, text) => element("a", { href, target: "_blank", rel: "noopener noreferrer" }, text);

  async function draw(container, name, rows) {
    container.drawn?.finalize();
    container.replaceChildren();
    if (rows?.length === 0) return;
    const spec = structuredClone(specs[name]);
    if (rows) spec.datasets = { rows };
    Object.assign(spec, { width: "container", autosize: { type: "fit-x", contains: "padding" } });
    // Vega-Lite warns of a chart that fits its container's width while its rows decide its height.
    const y = spec.layer?.[0].encoding.y;
    if (y?.type === "nominal") spec.height = 22 * new Set(Object.values(spec.datasets)[0].map((row) => row[y.field])).size;
    spec.config.axisY = { labelLimit: Math.min(260, container.clientWidth / 3) };
    spec.config.legend.columns = Math.floor(container.clientWidth / 170);
    const target = container.appendChild(element("div", { className: "chart" }));
    // A modal dialog covers everything outside it, so the one tooltip goes where the pointer is.
    target.addEventListener("pointermove", () => {
      const [tooltip, layer] = [byId("vg-tooltip-element"), container.closest("dialog") ?? document.body];
      if (tooltip && tooltip.parentElement !== layer) layer.append(tooltip);
    });
    container.drawn = await vegaEmbed(target, spec, {
      renderer: "svg",
      actions: { export: true, source: false, compiled: false, editor: false },
      scaleFactor: { png: 4, svg: 1 },
      downloadFileName: name,
    });
  }

  const packed = Uint8Array.from(atob(byId("histories").textContent), (letter) => letter.charCodeAt(0));
  const data = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();

  // A table is an object of columns, sorted by the descriptor's id.
  const rowAt = (table, at) => Object.fromEntries(Object.keys(table).map((column) => [column, table[column][at]]));
  function rowsOf(table, id) {
    const rows = [];
    for (let at = table.id.indexOf(id); table.id[at] === id; at++) rows.push(rowAt(table, at));
    return rows;
  }

  const descriptors = data.descriptors.name.map((name, id) => {
    const own = { ...rowAt(data.descriptors, id), id, alerts: [] };
    return Object.assign(own, { words: folded(`${name} ${own.ui ?? ""}`) });
  });
  data.alerts.id.forEach((id, at) => descriptors[id].alerts.push(rowAt(data.alerts, at)));
  data.changes.id.forEach((id, at) => {
    if (data.changes.change[at] === "renamed") descriptors[id].words += ` ${folded(data.changes.before[at])}`;
  });
  descriptors.forEach((own) => Object.assign(own, verdict(own)));

  function verdict({ alerts, articles, stable }) {
    const last = data.alerts.id.length;
    const own = alerts.find(({ signal, cause }) => signal !== "f1" && cause !== "echo");
    const alert = own ?? alerts.find(({ signal }) => signal === "f1") ?? alerts[0];
    if (alert) {
      const kind = own ? own.cause : alert.signal === "f1" ? "f1" : "echo";
      const finding = own ? kinds[kind].title : kind === "f1" ? "F1 changed" : "Echo of another";
      return { kind, finding, year: alert.year_to, amount: alert.description, rank: alert.rank + (own ? 0 : last) };
    }
    if (!articles) return { finding: "Not used", rank: 2 * last + 2 };
    if (!tested) return { finding: "Not tested", rank: 2 * last };
    return stable ? { finding: "No change found", rank: 2 * last } : { finding: "Too few to tell", rank: 2 * last + 1 };
  }

  function opener(id) {
    const button = element("button", { className: "link" }, descriptors[id].name);
    button.dataset.descriptor = id;
    return button;
  }

  // The table

  const view = { sort: "rank", direction: 1, page: 0 };

  function sort() {
    const key = view.sort === "name" ? "id" : view.sort;
    view.sorted = descriptors.slice().sort((one, other) => {
      const [a, b] = [one[key], other[key]];
      if (a == b) return other.articles - one.articles || one.id - other.id;
      return a == null ? 1 : b == null ? -1 : (a < b ? -1 : 1) * view.direction;
    });
    for (const button of document.querySelectorAll("[data-sort]")) {
      const order = view.direction > 0 ? "ascending" : "descending";
      button.parentElement.setAttribute("aria-sort", button.dataset.sort === view.sort ? order : "none");
    }
    filter();
  }

  function filter() {
    const typed = folded(byId("search").value).trim();
    const words = typed.split(/[\s,]+/);
    const kind = byId("show").value;
    const isOfKind = (own) =>
      kind === "f1" ? own.alerts.some(({ signal }) => signal === "f1") : kind === "changed" ? own.kind in kinds : !kind || own.kind === kind;
    view.matches = view.sorted.filter((own) => isOfKind(own) && words.every((word) => own.words.includes(word)));
    if (typed && view.sort === "rank") {
      const exact = view.matches.findIndex((own) => folded(own.name) === typed);
      if (exact > 0) view.matches.unshift(...view.matches.splice(exact, 1));
    }
    turnTo(0);
  }

  function turnTo(page) {
    view.page = page;
    const total = view.matches.length;
    const shown = view.matches.slice(page * PAGE, (page + 1) * PAGE);
    const cell = (className, content) => element("td", { className }, content ?? "");
    byId("listing").tBodies[0].replaceChildren(
      ...shown.map((own) =>
        element(
          "tr",
          {},
          cell("name", opener(own.id)),
          cell("wide", own.ui),
          cell("number", own.articles.toLocaleString("en")),
          cell("", element("div", { className: `verdict ${own.kind ?? "note"}` }, own.finding)),
          cell("", own.year),
          cell("wide long", own.amount),
        ),
      ),
    );
    const [first, last, all] = [page * PAGE + 1, page * PAGE + shown.length, total].map((n) => n.toLocaleString("en"));
    byId("matches").textContent = total ? `${first}–${last} of ${all}` : "No descriptor matches.";
    byId("previous").disabled = page === 0;
    byId("next").disabled = (page + 1) * PAGE >= total;
  }

  // One descriptor's history

  function alertItem({ year_from, year_to, model, description, cause, evidence, shape }) {
    const course = { step: "It stayed at the new level. ", trend: "It moved steadily. ", blip: "It did not last. " }[shape];
    const why = element("span", { className: "why" }, `${kinds[cause]?.title ?? "An echo"}: ${evidence}. ${course ?? ""}`);
    const what = model ? `${description} (${model})` : description;
    return element("li", {}, element("strong", {}, `${year_from} to ${year_to}: `), `${what}.`, why);
  }

  function changeItem({ release, change, before, after }) {
    const edit = after ? `${change.replace("_", " ")} now reads: ${after}` : `${change.replace("_", " ")} deleted`;
    const moved = `moved in the tree from ${before} to ${after}`;
    const text = { added: "added", removed: "removed", renamed: `renamed from ${before} to ${after}`, moved }[change];
    return element("li", {}, element("strong", {}, `MeSH ${release}: `), text ?? edit);
  }

  function relatives(label, ids) {
    const names = ids.flatMap((id, at) => [at ? "; " : "", opener(id)]);
    return ids.length ? [element("li", {}, label, ...names)] : [];
  }

  async function open(id) {
    const own = descriptors[id];
    const record = own.ui ? `ui?ui=${encodeURIComponent(own.ui)}` : `ui?name=${encodeURIComponent(own.name)}`;
    byId("history-name").textContent = own.name;
    byId("history-links").replaceChildren(
      ...[own.ui, own.introduced && `Introduced in ${own.introduced}`].filter(Boolean).map((text) => element("span", {}, text)),
      link(`https://meshb.nlm.nih.gov/record/${record}`, "MeSH browser"),
      link(`https://pubmed.ncbi.nlm.nih.gov/?term=${encodeURIComponent(`"${own.name.replaceAll('"', " ")}"[MeSH Terms]`)}`, "PubMed"),
    );
    const alerts = own.alerts.slice().sort((one, other) => one.year_to - other.year_to || one.rank - other.rank);
    byId("history-alerts").replaceChildren(...(alerts.length ? alerts.map(alertItem) : [element("li", {}, sentence(own.finding))]));
    byId("history-changes").replaceChildren(
      ...rowsOf(data.changes, id).map(changeItem),
      ...relatives("Earlier articles are under ", rowsOf(data.hosts, id).map(({ host }) => host)),
      ...relatives("Covers the earlier articles of ", data.hosts.id.filter((_, at) => data.hosts.host[at] === id)),
    );
    const examples = rowsOf(data.examples, id).map(({ pmid, year, title }) =>
      element("li", {}, link(`https://pubmed.ncbi.nlm.nih.gov/${pmid}/`, title ?? `PMID ${pmid}`), year ? ` (${year})` : ""),
    );
    byId("history-examples").replaceChildren(...examples);
    byId("history-weak").hidden = examples.length === 0;

    if (!byId("history").open) byId("history").showModal();
    byId("history").scrollTop = 0;
    const usage = data.years.year.map((year, at) => {
      const articles = data.usage.articles[id * data.years.year.length + at];
      return { year, articles, share: articles / data.years.articles[at] };
    });
    const f1 = rowsOf(data.f1, id).map((row) => ({ ...row, f1: row.f1 / 100, low: row.low / 100, high: row.high / 100 }));
    const neighbors = rowsOf(data.neighbors, id).map(({ year, neighbor, percent }) => (
      { year, neighbor: descriptors[neighbor].name, share: percent / 100 }
    ));
    for (const [name, rows] of Object.entries({ usage, f1, neighbors })) draw(byId(`history-${name}`), name, rows);
  }

  document.addEventListener("click", ({ target }) => {
    const { descriptor, sort: column, show } = target.dataset ?? {};
    if (descriptor) open(Number(descriptor));
    if (column) {
      view.direction = column === view.sort ? -view.direction : column === "articles" ? -1 : 1;
      view.sort = column;
      sort();
    }
    if (show) {
      byId("show").value = show;
      byId("search").value = "";
      filter();
    }
  });
  byId("search").addEventListener("input", filter);
  byId("show").addEventListener("change", filter);
  byId("previous").addEventListener("click", () => turnTo(view.page - 1));
  byId("next").addEventListener("click", () => turnTo(view.page + 1));
  sort();
  for (const container of document.querySelectorAll("[data-chart]")) await draw(container, container.dataset.chart);
})();
