// The texts that would follow some moved ones. The rule is that of `model.assignment`.

const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);

function unit(vector) {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return Float32Array.from(vector).map((value) => value / length);
}

function readVectors(data) {
  const bytes = atob(data.vectors);
  const numbers = new Int8Array(bytes.length).map((_, i) => bytes.charCodeAt(i));
  const width = numbers.length / data.texts.length;
  return data.texts.map((_, text) => unit(numbers.subarray(text * width, (text + 1) * width)));
}

const EXTRA_REACH = 0.3; // As in the model's own rule
let vectors;

function centre(texts) {
  const sum = new Float32Array(vectors[0].length);
  for (const text of texts) for (let i = 0; i < sum.length; i++) sum[i] += vectors[text][i];
  return unit(sum);
}

// `moved` is a set of texts, and `target` the id of their cluster. The most alike come first.
export function followersOf(data, state, moved, target) {
  vectors ??= readVectors(data);
  const others = [...vectors.keys()].filter(
    (text) => !moved.has(text) && state.labels[text] !== target,
  );
  const members = new Map([...state.clusters.keys()].map((id) => [id, []]));
  for (const text of others) members.get(state.labels[text]).push(text);
  const rivals = [...members.values()].map(centre);
  const leader = centre(moved);
  const reach = 1 + EXTRA_REACH * (1 - 1 / moved.size);
  const likeness = vectors.map((vector) => reach * dot(vector, leader));
  return others
    .filter((text) => likeness[text] > data.alike && !state.settled.has(text))
    .filter((text) => rivals.every((rival) => dot(vectors[text], rival) < likeness[text]))
    .sort((a, b) => likeness[b] - likeness[a]);
}
