// Runs the Slack of npm's `emulate` until stdin closes, and prints its address.
import { pathToFileURL } from "node:url";

const [folder, options] = process.argv.slice(2);
const { seed, eventsUrl, port } = JSON.parse(options);
const load = (name) => import(pathToFileURL(`${folder}/node_modules/emulate/dist/${name}`));

// Its Slack signs and sends events, but has no setting for where to.
const { slackPlugin } = await load("dist-6ZQHD4DN.js");
const register = slackPlugin.register;
slackPlugin.register = (app, store, webhooks, ...rest) => {
  register(app, store, webhooks, ...rest);
  webhooks.register({ url: eventsUrl, events: ["*"], active: true, owner: "slack" });
};

const { createEmulator } = await load("api.js");
const baseUrl = `http://127.0.0.1:${port}`;
await createEmulator({ service: "slack", hostname: "127.0.0.1", port, baseUrl, seed: { slack: seed } });
console.log(baseUrl);
process.stdin.on("end", () => process.exit()).resume();
