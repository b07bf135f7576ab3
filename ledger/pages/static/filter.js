// The page reads without this. It adds searching, and links that open their roll.
// Each entry brings its words folded already. What is typed is read as in reports/search.py.
const LIKE = {
  "‘": "'", "’": "'", "“": '"', "”": '"', "„": '"', "–": "-", "—": "-",
  ø: "o", ł: "l", đ: "d", ð: "d", ı: "i", æ: "ae", œ: "oe", þ: "th", ß: "ss", ς: "σ",
};
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u064b-\u0655\ufe0f]/g;
const TERM = /"?\bnat(?:ural)?[ -]?(\d{1,2})s?\b"?|"([^"]*)"?|[^\s"]+/g;
const entries = [...document.querySelectorAll("#log > li")].map((node) => {
  const [text, ...facts] = JSON.parse(node.dataset.foundBy);
  return { node, who: JSON.parse(node.dataset.who), text, facts };
});
const [search, select] = document.querySelectorAll("#filter > *");

function folded(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "");
  return bare.normalize("NFC").replace(/[^ -~]/g, (mark) => LIKE[mark] ?? mark).replace(/(\d),(?=\d{3}\b)/g, "$1");
}

const words = (text) => ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;

function holds({ text, facts }, [typed, natural, phrase]) {
  const word = typed.replace(/^[.,;:!?()']+|[.,;:!?()']+$/g, "") || typed;
  const term = natural ? `natural ${Number(natural)}` : phrase ?? word;
  if (facts.includes(term) || !term.trim()) return true;
  if (/^#\d+$/.test(term)) return new RegExp(`${term}\\b`).test(text);
  // Chinese and Japanese put no spaces between words.
  const hasSpaces = /[\0-\u2dff]/.test(term[0]);
  if ((natural || phrase || /^\d+$/.test(term)) && hasSpaces) return words(text).includes(words(term));
  return text.includes(term) || text.includes(term.replace(/-/g, " "));
}

function filter() {
  const sought = [...folded(search.value).matchAll(TERM)];
  for (const entry of entries) {
    const isTheirs = select.value === "" || entry.who.includes(select.value);
    entry.node.hidden = !(isTheirs && sought.every((term) => holds(entry, term)));
  }
  document.getElementById("log").classList.toggle("whole", !sought.length && !select.value);
  document.getElementById("nothing").hidden = entries.some(({ node }) => !node.hidden);
}

function openLinked() {
  const node = document.getElementById(location.hash.slice(1));
  if (!node) return;
  search.value = select.value = "";
  filter();
  node.querySelector("details")?.setAttribute("open", "");
  node.scrollIntoView();
}

for (const name of [...new Set(entries.flatMap(({ who }) => who))].sort()) {
  select.add(new Option(name, name));
}
document.getElementById("zone").hidden = true;
document.getElementById("filter").hidden = false;
document.getElementById("filter").addEventListener("input", filter);
addEventListener("hashchange", openLinked);
openLinked();
