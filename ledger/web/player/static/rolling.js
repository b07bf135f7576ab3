// A roll without real dice takes a word from this phone. So does a roll of the GM's that it witnesses.
import { $, ask } from "../shared/ask.js";
import { deliverBy } from "../shared/giving.js";
import { withWord } from "./kept.js";

const TURN_TO_WITNESS = 400;
const receipt = () => $("screen").dataset.receipt;

deliverBy(async (form, press, post) => {
  const answer = (call, receipt, body) =>
    withWord(call, receipt, (word) => post({ ...body, fields: [["answer.word", word]] }));
  const wantsPhoneDice = form.dataset.joint && !press.fields.length && !press.fixed.answer.decline;
  if (wantsPhoneDice) return answer(JSON.parse(form.dataset.joint), receipt(), press);
  const { waits, ...reply } = await post(press);
  if (!waits) return reply;
  // A roll of the player's own is called first, so that the word is chosen after the GM's nonce.
  return answer(waits, waits.receipt, { key: `${press.key}+`, fixed: { do: "AnswerCall", id: waits.roll } });
});

const offered = new Set();
const unwitnessed = () => JSON.parse($("screen").dataset.witness);

export function standWitness() {
  for (const call of unwitnessed().filter(({ seal }) => !offered.has(seal))) {
    offered.add(call.seal);
    const give = () => withWord(call, receipt(), (word) => ask(`/api/entries/${call.roll}/witness`, { body: { word } }));
    // If it fails, another page has answered or the dice were drawn.
    const giveIfWanted = () => unwitnessed().some(({ seal }) => seal === call.seal) && give().catch(() => {});
    setTimeout(giveIfWanted, Math.min(3, call.rank) * TURN_TO_WITNESS);
  }
}
