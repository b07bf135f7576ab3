// The player's page: what it has beyond the forms and the screen that both pages share.
import { $ } from "../shared/ask.js";
import { live } from "../shared/live.js";
import { start } from "../shared/screen.js";
import { checkAlarms } from "./alarms.js";
import { keepReceipt } from "./kept.js";
import { showProof } from "./proof.js";
import { standWitness } from "./rolling.js";

addEventListener("drawn", () => {
  // The receipt is kept before any call that it covers can be answered.
  keepReceipt($("screen").dataset.receipt);
  standWitness();
  showProof();
  checkAlarms().catch(() => {});
});

start();
live();
