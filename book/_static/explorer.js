// Looks answers up in explorerData, which the build writes from the result tables.
document.addEventListener("DOMContentLoaded", () => {
  const data = explorerData;
  const SHOWN = 10;
  const SCORES = [15, 14, 13, 12, 10, 8];
  const byId = (id) => document.getElementById(id);
  const control = (name) => document.querySelector(`article [name="${name}"]`);
  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };
  const method = (key) => data.methods.find((m) => m.key === key);
  const system = (key) => data.systems.find((s) => s.key === key);
  const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const outcomes = (d) => d.values.map((value, i) => ({ value, chance: d.chances[i] }));
  const chanceOf = (d, test) => sum(d.chances.filter((_, i) => test(d.values[i])));
  const source = (d) =>
    d.samples ? `simulated from ${d.samples.toLocaleString("en")} histories` : "exact";

  function percent(chance) {
    if (chance > 0 && chance < 0.0005) return "<0.1%";
    if (chance >= 0.9995 && chance < 1 - 1e-9) return ">99.9%";
    return `${(100 * chance).toFixed(1)}%`;
  }

  // Charts are drawn one at a time, so that a slow one never replaces a later one.
  let drawing = Promise.resolve();
  const charts = {};
  function draw(name, values, axis, description) {
    const spec = { ...structuredClone(data.specs[name]), data: { values }, description };
    spec.encoding.x.title = axis;
    const actions = { export: true, source: false, compiled: false, editor: false };
    const options = { actions, renderer: "svg", scaleFactor: 2, downloadFileName: name };
    drawing = drawing.then(async () => {
      charts[name]?.finalize();
      Object.assign(byId(`${name}-chart`), { hidden: !values.length, rows: values });
      if (values.length) charts[name] = await vegaEmbed(`#${name}-chart`, spec, options);
    });
  }

  function matchBudget({ edition, budget, order }) {
    const body = byId("budget-matches").tBodies[0];
    body.replaceChildren();
    if (!data.search[edition]) return "The search covers the four built-in editions.";
    if (budget === "") return "Type a budget.";
    const miss = (m) => Math.abs(m.mean - Number(budget));
    const all = data.search[edition]
      .map(([title, mean, sd, p05, p95, simple]) => ({ title: data.titles[title], mean, sd, p05, p95, simple }))
      .sort((a, b) => miss(a) - miss(b) || b.simple - a.simple);
    const near = all.filter((m, i) => i < data.fewest || miss(m) <= data.near);
    const keys = { simplest: (m) => -m.simple, steadiest: (m) => m.sd, closest: miss };
    near.sort((a, b) => keys[order](a) - keys[order](b));
    const rows = near.map((m) => [m.title, m.mean.toFixed(2), m.sd.toFixed(2), m.p05, m.p95]);
    body.append(...rows.slice(0, SHOWN).map((row) => make("tr", {}, ...row.map((c) => make("td", {}, c)))));
    const csv = ["Method,Mean,SD,5%,95%", ...rows.map(([title, ...rest]) => `"${title}",${rest}`)];
    byId("budget-csv").href = `data:text/csv;charset=utf-8,${encodeURIComponent(csv.join("\n"))}`;
    const close = near.filter((m) => miss(m) <= data.near).length;
    return (
      `${close} of ${all.length.toLocaleString("en")} methods average within ${data.near} of ` +
      `${budget} ${system(edition).title} points. The ${order} of the ${near.length} nearest is ` +
      `${near[0].title}, worth ${near[0].mean.toFixed(2)}. All exact.`
    );
  }

  function overlay({ edition, methods, measure, chance }) {
    const chosen = methods.map(method).filter((m) => m.systems[edition]);
    const values = chosen.flatMap((m) => {
      const d = m.systems[edition][measure];
      return outcomes(d)
        .map((o) => ({ ...o, method: m.name, atLeast: chanceOf(d, (v) => v >= o.value) }))
        .filter((o) => o.atLeast > 1e-4 && o.atLeast - o.chance < 1 - 1e-4)
        .map((o) => ({ ...o, chance: chance === "exactly" ? o.chance : o.atLeast }));
    });
    const means = chosen.map((m) => {
      const d = m.systems[edition][measure];
      return `${m.name} averages ${d.mean.toFixed(d.samples ? 1 : 2)} (${source(d)}).`;
    });
    const unpriced = methods.map(method).filter((m) => !m.systems[edition]);
    means.push(...unpriced.map((m) => `${m.name} rolls scores that this edition cannot price.`));
    const what = measure === "total" ? "Total of the scores" : `Cost (${system(edition).title} points)`;
    draw("overlay", values, `${what}, ${chance.replace("-", " ")}`, means.join(" "));
    return means.join(" ") || "Tick a method.";
  }

  function luck(state) {
    const prices = system(state.edition);
    const typed = SCORES.map((_, i) => state[`score${i + 1}`]);
    const scores = typed.map(Number);
    const rolled = method(state.rolled);
    const odds = rolled.systems[state.edition];
    const bad = scores.find((score) => !(score in prices.table));
    const known = Object.keys(prices.table).map(Number);
    const problem =
      (typed.includes("") && "Type all six scores.") ||
      (bad !== undefined && `${bad} has no price. Use whole scores from ${Math.min(...known)} to ${Math.max(...known)}.`) ||
      (!odds && "This edition cannot price that method.");
    if (problem) {
      draw("luck", []);
      return problem;
    }
    const cost = sum(scores.map((score) => prices.table[score])) + prices.offset;
    const side = (v) => data.sides[Math.sign(v - cost) + 1];
    const [cheaper, same, dearer] = data.sides.map((s) => percent(chanceOf(odds.point_buy, (v) => side(v) === s)));
    const unofficial = scores.some((score) => score < prices.official[0] || score > prices.official[1]);
    const answer =
      `Your scores cost ${cost} ${prices.title} points${unofficial ? ", using fan-made prices" : ""}. ` +
      `With ${rolled.name}, ${cheaper} of arrays cost less, ${same} the same and ${dearer} more. ` +
      `${percent(chanceOf(odds.total, (v) => v > sum(scores)))} have a higher total than your ` +
      `${sum(scores)} (${source(odds.point_buy)}).`;
    const bars = outcomes(odds.point_buy).filter((o) => o.chance > 1e-5);
    draw("luck", bars.map((o) => ({ ...o, side: side(o.value) })), `Cost (${prices.title} points)`, answer);
    return answer;
  }

  function narrative({ characteristic, skill, difficulty }) {
    const check = data.checks[[characteristic, skill, difficulty]];
    const answer =
      `${check.pool} You succeed ${percent(check.success)} of the time, and with advantage ` +
      `${percent(check.net_positive)}. The chance of a Triumph is ${percent(check.triumph)}. All exact.`;
    const bars = outcomes(check.net_successes).map((o) => ({ ...o, result: data.results[+(o.value > 0)] }));
    draw("narrative", bars, "Successes less failures", answer);
    return answer;
  }

  const panels = { budget: matchBudget, overlay, luck, narrative };
  function update() {
    const state = explorerState.read();
    for (const [name, panel] of Object.entries(panels)) {
      const answer = byId(`${name}-answer`);
      answer.textContent = panel(state);
      Object.assign(byId(`${name}-copy`).dataset, {
        quote: answer.textContent.replace(/[\\`*_[\]<>$]/g, "\\$&"),
        anchor: answer.closest("section").id,
        credit: `Fair Rolls ${data.version}`,
      });
    }
  }

  const offer = (name, pairs) => control(name).append(...pairs.map(([value, text]) => new Option(text, value)));
  offer("edition", data.systems.map((s) => [s.key, s.title]));
  offer("rolled", data.methods.filter((m) => m.scores === SCORES.length).map((m) => [m.key, m.name]));
  for (const [name, pairs] of Object.entries(data.choices)) offer(name, pairs);
  for (const m of data.methods) {
    const box = make("input", { type: "checkbox", name: "methods", value: m.key });
    byId("overlay-methods").append(make("label", {}, box, m.name));
  }
  SCORES.forEach((value, i) => {
    const box = make("input", { type: "number", name: `score${i + 1}`, value, inputMode: "numeric" });
    byId("scores").append(make("label", {}, `Score ${i + 1}`, box));
  });

  explorerState.write(data.defaults);
  explorerState.load();
  update();
  for (const each of explorerState.controls()) {
    each.addEventListener("input", () => {
      const { budgets } = system(control("edition").value);
      if (each.name === "edition" && budgets.length) control("budget").value = budgets[budgets.length >> 1];
      explorerState.save();
      update();
    });
  }
});
