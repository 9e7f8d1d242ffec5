// The report's modules that need no browser. `npm test` runs these.
import assert from "node:assert/strict";
import test from "node:test";
import { afterSteps, carriedOver, countedTheme, subjectOf, themesOf } from "#clusters/model";
import { toCsv } from "#csv";
import { fold, matches, parse, readForms, spans } from "#search";

const forms = readForms(["card cards", "car cars", "care cared caring", "new", "news", "stop"]);
const finds = (query, text) => matches(fold(text), parse(query, forms));

test("a search matches the forms of a word, unless it is quoted", () => {
  assert.ok(finds("lost cards", "I lost my card") && finds("card", "Two cards"));
  assert.ok(finds("cares", "so caring") && finds("stopped", "Stop it"));
  assert.ok(!finds("car", "so caring") && !finds("news", "a new card"));
  assert.ok(!finds('"lost cards"', "a lost card"));
});

test("a comma or the word or parts alternatives", () => {
  for (const query of ["lost card, stolen", "lost card OR stolen", "lost card or stolen,"]) {
    assert.ok(finds(query, "It was stolen") && finds(query, "Cards get lost"));
    assert.ok(!finds(query, "I am lost"));
  }
  assert.ok(finds("1,000", "I paid 1,000") && !finds("1,000", "1 day"));
  assert.ok(finds('"now or never"', "Now or never") && !finds('"now or never"', "Now"));
});

test("a search ignores capitals, accents and the kind of apostrophe", () => {
  assert.ok(finds("don't CAFE", "I don’t like the café"));
  assert.ok(finds("dont", "I don't"));
  assert.ok(finds("配送", "商品の配送が遅い"));
});

test("a search matches whole words, and phrases in quotation marks", () => {
  assert.ok(!finds("art", "start of the article"));
  assert.ok(finds("art*", "start of the article"));
  assert.ok(finds("“top up”", "My top-up failed"));
  assert.ok(!finds('"top up"', "up on top"));
  assert.ok(finds("c++ (", "in C++ ( mostly"));
});

test("matches are marked where they are written", () => {
  const text = "ﬁne, é, don’t 😀 don't";
  const marked = spans(text, parse("don't")).map(([start, end]) => text.slice(start, end));
  assert.deepEqual(marked, ["don’t", "don't"]);
});

test("no cell can start a formula", () => {
  assert.equal(toCsv([["=1+1", " @x", 'a"b', -2]]), '\ufeff"\'=1+1","\' @x","a""b",-2\r\n');
});

const cluster = (id, size) => ({
  id,
  size,
  name: `C${id}`,
  theme: id,
  keywords: [],
  examples: [],
  nonAnswer: false,
});
const data = {
  clusters: [cluster(0, 3), cluster(1, 1)],
  themes: [
    [0, "C0"],
    [1, "C1"],
  ],
  givenThemes: [],
  vetoed: [],
  nextId: 2,
  texts: ["a", "b", "c"],
  labels: [0, 0, 1],
  copies: [2, 1, 1],
  rowTexts: [0, 0, 1, 2],
  rowNumbers: [1, 2, 4, 5],
};

test("a text moves with its copies", () => {
  const state = afterSteps(data, [{ action: "move", rows: [2], cluster: "New", new: true }]);
  assert.deepEqual(
    themesOf(state).map(({ name, size }) => [name, size]),
    [
      ["New", 2],
      ["C0", 1],
      ["C1", 1],
    ],
  );
});

test("a text that leaves no longer counts as fitting the name", () => {
  const counted = {
    ...data,
    fits: [1, 1, 0],
    clusters: [{ ...cluster(0, 3), fits: 3 }, cluster(1, 1)],
  };
  const away = { action: "move", rows: [2], cluster: 1 };
  assert.equal(afterSteps(counted, [away]).clusters.get(0).fits, 1);
  const back = { ...away, cluster: 0 };
  assert.equal(afterSteps(counted, [away, back, away]).clusters.get(0).fits, 1);
});

test("a name cannot be taken twice", () => {
  assert.throws(() => afterSteps(data, [{ action: "rename", cluster: 0, name: "c1" }]), /is taken/);
});

test("a split keeps ids for its parts", () => {
  const state = afterSteps(data, [
    { action: "split", cluster: 0, parts: 3 },
    { action: "move", rows: [5], cluster: "New", new: true },
  ]);
  assert.equal(state.clusters.get(4).name, "New");
});

test("a theme's figures never go by the name of other clusters", () => {
  const state = afterSteps(data, [
    { action: "merge", clusters: [0, 1], name: "Both", theme_of: 0 },
    { action: "move", rows: [5], cluster: "New", new: true },
  ]);
  assert.deepEqual(
    [0, 1].map((id) => countedTheme(state, id).name),
    ["C0 (as it was)", "C1 (as it was)"],
  );
});

test("a correction is not carried over to rows that hold other texts", () => {
  const step = { action: "veto", rows: [4], key: "k" };
  const correction = { step, subject: subjectOf(data, afterSteps(data, []), step) };
  const later = { ...data, model: "later", applied: {} };
  assert.deepEqual(carriedOver(later, [correction]).kept, [correction]);
  const sorted = { ...later, rowTexts: [2, 1, 0, 0] };
  assert.deepEqual(carriedOver(sorted, [correction]).lost, [correction]);
});
