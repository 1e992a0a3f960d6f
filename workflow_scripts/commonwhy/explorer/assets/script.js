"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 20;
const TOP_STEPS = 3;

// Strings only ever become text nodes, so nothing in the data is read as markup.
function el(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = Object.assign(document.createElement(tag), attributes);
  node.classList.add(...classes);
  node.append(...children.flat().filter((child) => child !== null && child !== false));
  return node;
}

function table(columns, rows) {
  const line = (tag, cells) => el("tr", {}, cells.map((cell) => el(tag, {}, cell)));
  return el("table", {}, line("th", columns), rows.map((cells) => line("td", cells)));
}

// Its content is built only when it is opened.
function fold(title, content) {
  const node = el("details", {}, el("summary", {}, title));
  node.addEventListener("toggle", () => node.append(content()), { once: true });
  return node;
}

function heading(name, tiers, said) {
  const tier = (passed, index) =>
    el(`span.tier.${passed ? "right" : "wrong"}`, {}, `${passed ? "✓" : "✗"} ${tiers[index]}`);
  return el("h3", {}, name, said.passed.map(tier));
}

const bar = (percent) => [el("meter", { max: 100, value: percent }), `${percent.toFixed(1)}%`];

const questions = {
  tag: "Top relation",
  text: (example, said) =>
    [example.context, example.question, ...example.choices, ...said.steps.slice(0, TOP_STEPS).map((s) => s[1])],
  gold: (example) => [
    el("p", {}, `${example.context} `, el("strong", {}, example.question)),
    el("ol", { type: "A" }, example.choices.map((choice, index) =>
      el("li", {}, index === example.answer ? el("mark", { title: "The gold answer" }, choice) : choice))),
  ],
  said(example, said) {
    const steps = (some) => table(["relation", "object", "prior", "posterior"],
      some.map(([relation, object, prior, posterior]) => [relation, object, bar(prior), bar(posterior)]));
    const rest = said.steps.slice(TOP_STEPS);
    return [
      el("p", {}, `${example.choices[said.answer]} (${said.percents[said.answer].toFixed(0)}%)`),
      said.steps.length > 0 && steps(said.steps.slice(0, TOP_STEPS)),
      rest.length > 0 && fold(`${rest.length} more steps`, () => steps(rest)),
    ];
  },
};

// Rows of [entity, sentence, phase, attribute, gold value, predicted value].
function stateRows(gold, predicted) {
  const rows = new Map();
  [gold, predicted].forEach((entities, side) => {
    for (const [entity, states] of entities) {
      for (const [sentence, phase, attribute, value] of states) {
        const key = `${sentence} ${phase} ${attribute} ${entity}`;
        if (!rows.has(key)) rows.set(key, [entity, sentence, phase, attribute, 0, 0]);
        rows.get(key)[4 + side] = value;
      }
    }
  });
  return [...rows.values()].sort((a, b) => a[1] - b[1] || a[0].localeCompare(b[0]) || a[2] - b[2]);
}

function stateTable(rows) {
  const { attributes, phases, values } = data.trip;
  return table(["sentence", "entity", "state", "gold", "predicted"],
    rows.map(([entity, sentence, phase, attribute, gold, said]) => [
      `${sentence + 1}`, entity, `${attributes[attribute]} (${phases[phase]})`, values[attribute][gold],
      el(`span.${gold === said ? "right" : "wrong"}`, {}, values[attribute][said]),
    ]));
}

function story(title, sentences, marked) {
  const sentence = (text, index) => el("li", {}, marked.includes(index) ? el("mark", {}, text) : text);
  return el("div", {}, el("span.soft", {}, title), el("ol", {}, sentences.map(sentence)));
}

const stories = {
  tag: "Attribute",
  text: (example, said) => [...example.implausible, ...example.plausible, said.reason ?? ""],
  gold: (example) => el("div.columns", {},
    story("Implausible, with the gold conflict", example.implausible, example.conflict),
    story("Plausible", example.plausible, [])),
  said(example, said) {
    const rows = stateRows(example.states, said.states);
    const [first, second] = example.conflict;
    const atConflict = rows.filter(([, sentence, phase]) => sentence === (phase ? first : second));
    const named = said.passed[0] ? example.implausible : example.plausible;
    const conflict = said.conflict.filter((index) => index < named.length);
    return [
      !said.passed[0] && el("p.wrong", {}, "It takes the plausible story for the implausible one."),
      conflict.length ? el("ol", {}, conflict.map((i) => el("li", { value: i + 1 }, named[i])))
        : el("p.soft", {}, "It finds no conflict."),
      said.reason && el("p", {}, el("strong", {}, "Why: "), said.reason),
      atConflict.length > 0 && stateTable(atConflict),
      rows.length > 0 && fold(`All ${rows.length} states of the implausible story`, () => stateTable(rows)),
    ];
  },
};

function outcomes(tiers) {
  const firstFailed = (said) => said.passed.indexOf(0);
  return {
    "any": () => true,
    "passes every tier": (a) => firstFailed(a) < 0,
    ...Object.fromEntries(tiers.map((tier, index) => [`fails first at ${tier}`, (a) => firstFailed(a) === index])),
  };
}

const lead = (a, b) => a.passed.reduce((sum, passed, index) => sum + passed - b.passed[index], 0);
const DIFFERENCES = {
  "any": () => true,
  "they differ": (a, b) => lead(a, b) !== 0 || a.answer !== b.answer || `${a.conflict}` !== `${b.conflict}`,
  "the first does better": (a, b) => lead(a, b) > 0,
  "the second does better": (a, b) => lead(a, b) < 0,
};

function browser(task, view) {
  const names = Object.keys(task.models);
  const byOutcome = outcomes(task.tiers);
  const tags = [...new Set(Object.values(task.models).flat().flatMap((said) => said.tags))].sort();
  const select = (title, name, options) =>
    el("label", {}, title, el("select", { name }, options.map((option) => el("option", {}, option))));
  const form = el("form", { onsubmit: () => false },
    select("Model", "model", names),
    select("Outcome", "outcome", Object.keys(byOutcome)),
    select(view.tag, "tag", ["any", ...tags]),
    el("label", {}, "Text or id", el("input", { name: "text", type: "search" })),
    select("Compare with", "other", ["", ...names]),
    select("Where", "difference", Object.keys(DIFFERENCES)));
  const fields = form.elements;
  fields.model.value = names.find((name) => ["packed", "story"].includes(name)) ?? names[0];
  const list = el("div", {});

  function matches() {
    const [first, second] = [task.models[fields.model.value], task.models[fields.other.value]];
    const [tag, text] = [fields.tag.value, fields.text.value.trim().toLowerCase()];
    const [outcome, difference] = [byOutcome[fields.outcome.value], DIFFERENCES[fields.difference.value]];
    return [...task.examples.keys()].filter((index) => {
      const [example, said] = [task.examples[index], first[index]];
      return outcome(said) && (tag === "any" || said.tags.includes(tag))
        && (!second || difference(said, second[index]))
        && (!text || `${example.id}`.toLowerCase() === text
          || view.text(example, said).join(" ").toLowerCase().includes(text));
    });
  }

  function card(index) {
    const example = task.examples[index];
    const column = (name) => el("section", {},
      heading(name, task.tiers, task.models[name][index]), view.said(example, task.models[name][index]));
    const shown = [fields.model.value, fields.other.value].filter(Boolean);
    return el("article", {}, el("div.soft", {}, `id ${example.id}`), view.gold(example),
      el("div.columns", {}, shown.map(column)));
  }

  function show(found, start) {
    fields.difference.disabled = !fields.other.value;
    const end = Math.min(start + PAGE, found.length);
    const turn = (title, to, disabled) =>
      el("button", { disabled, onclick: () => { show(found, to); scrollTo(0, 0); } }, title);
    const pager = () => el("div.pager", {},
      turn("Previous", start - PAGE, start === 0), turn("Next", end, end === found.length),
      el("output", {}, found.length ? `${start + 1} to ${end} of ${found.length}` : "No example fits"));
    list.replaceChildren(pager(), ...found.slice(start, end).map(card), found.length > PAGE ? pager() : "");
  }

  form.addEventListener("input", () => show(matches(), 0));
  show(matches(), 0);
  return el("div", {}, form, list);
}

const tabs = {
  ...(data.socialiqa && { Questions: () => browser(data.socialiqa, questions) }),
  ...(data.trip && { Stories: () => browser(data.trip, stories) }),
  Tables: () => el("div", {}, Object.entries(data.tables).map(([name, { caption, columns, cells }]) =>
    el("article.figures", {}, el("h2", {}, name), el("p.soft", {}, caption), table(columns, cells)))),
  Curves: () => el("div", {}, Object.entries(data.figures).map(([name, png]) =>
    el("article", {}, el("img", { src: `data:image/png;base64,${png}`, alt: `Loss curves of ${name}` })))),
};
const built = {};

function openTab() {
  const names = Object.keys(tabs);
  const current = names.find((name) => location.hash === `#${name}`) ?? names[0];
  document.querySelector("nav").replaceChildren(...names.map((name) =>
    el("a", { href: `#${name}`, ariaCurrent: name === current ? "page" : null }, name)));
  document.querySelector("main").replaceChildren(built[current] ??= tabs[current]());
}

document.title = document.querySelector("h1").textContent = `commonwhy: ${data.title}`;
addEventListener("hashchange", openTab);
openTab();
