// The page reads without this. It adds searching, and links that open their roll.
const PLAIN = { "‘": "'", "’": "'", "“": '"', "”": '"', ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", ß: "ss" };
const folded = (text) => text.normalize("NFKD").toLowerCase().replace(/\p{Mn}|,(?=\d{3}\b)/gu, "").replace(/[^ -~]/g, (mark) => PLAIN[mark] ?? mark);
const words = (text) => ` ${text.replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;
const entries = [...document.querySelectorAll("#log > li")].map((node) => ({
  node,
  who: JSON.parse(node.dataset.who),
  // Not the explanations, which are folded away.
  text: folded([...node.querySelectorAll("summary, .line, blockquote, .remark")].map((part) => part.textContent).join(" ")),
  facts: [`#${node.id.slice(1)}`, ...JSON.parse(node.dataset.naturals).map((face) => `natural ${face}`)],
}));
const [search, select] = document.querySelectorAll("#filter > *");

function holds({ text, facts }, [term, natural, phrase]) {
  const fact = natural ? `natural ${natural}` : term;
  if (facts.includes(fact)) return true;
  if (/^#\d+$/.test(term)) return new RegExp(`${term}\\b`).test(text);
  const whole = natural || phrase !== undefined || /^\d+$/.test(term);
  return whole ? words(text).includes(words(fact)) || phrase === "" : text.includes(term.replace(/[.,;:!?]+$/, ""));
}

function filter() {
  const sought = [...folded(search.value).matchAll(/"?\bnat(?:ural)?[ -]?(\d{1,2})\b"?|"([^"]*)"?|[^\s"]+/g)];
  for (const entry of entries) {
    const { node, who } = entry;
    node.hidden = !sought.every((term) => holds(entry, term)) || (select.value !== "" && !who.includes(select.value));
  }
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
