// Commands go one at a time and in order, so no click is lost or overtaken, and each says what was on screen when it
// was given. A command waits in the outbox, and is released when its turn comes. session.js connects this to the page.
import { randomToken, root } from "../lib/identity.js";
import { stay } from "../lib/navigation.js";
import { workedOn } from "../lib/places.js";

/**
 * @typedef {{do: string, [field: string]: unknown}} Command
 * @typedef {object} Options
 * @property {Element | null} [source] The control that a refusal is shown beside.
 * @property {string} [gesture] Commands of one gesture are one edit, and a waiting one gives way to the next.
 * @typedef {Options & {command: Command, done?: (accepted: boolean) => void, eager?: boolean, change?: Change}} Job
 *   One with no change in the outbox is Play's. An eager one wants frames as fast as they can be shown.
 * @typedef {(frames: number, lastMilliseconds: number) => Job | null} Feed
 *   It is told how many frames an eager job would bring, and how long each of the last such job's took.
 * @typedef {import("../lib/outbox.js").Change} Change
 * @typedef {import("../lib/network.js").Reply} Reply
 */

const SLOW_PANEL_INTERVAL = 250;
const DISPLAY_FRAME = 1000 / 60;
const SHORTEST_BURST = 3;
const LONGEST_BURST = 6;

/** @param {Response} response */
const hasEnded = ({ headers }) => headers.get("X-Status") !== "running";

/** @param {Command} command */
const isReturn = (command) =>
  (command.do === "seek" && !command.snap) || (command.do === "step" && Number(command.count) < 0);

/** @param {Headers} headers @param {string} name */
const listIn = (headers, name) => (headers.get(name) ?? "").split(",").filter(Boolean);

/**
 * @param {typeof import("./session.js").page} page
 * @param {ReturnType<typeof import("./reel.js").createReel>} reel
 * @param {Pick<typeof import("../lib/outbox.js"), "keep" | "release" | "withdraw">} outbox
 */
export function createSession(page, reel, outbox) {
  /** With a command's number, this lets the server tell one that it has had before. */
  const sender = randomToken(8);
  let run = "";
  let visit = randomToken();
  /** @type {Job[]} */
  const queue = [];
  /** The user's commands whose result is not on screen yet. @type {Job[]} */
  let unpainted = [];
  /** What is on screen, in the server's words. @type {string | undefined} */
  let seen;
  let isStored = false;
  let owns = false;
  let revision = "";
  let slowPanelsAskedAt = 0;
  let isSending = false;
  let sending = Promise.resolve();
  let commandsGiven = 0;
  /** How many frames Play asks for next. After anything else it is one, in case the user has more to do. */
  let burst = 1;
  /** What each frame of Play's last burst took, from the request to the reply. 0 before there has been one. */
  let frameMilliseconds = 0;
  /** Keys of panels that have arrived but are not painted yet. @type {Record<string, string>} */
  let arriving = {};
  /** @type {Feed} */
  let feed = () => null;

  const currentRun = () => run;
  const ownsRun = () => owns;
  const isIdle = () => !isSending;
  const waitingCommands = () => unpainted.map((job) => job.command);

  /** Settles once every command has been answered, and the page shows the result. */
  async function whenIdle() {
    do await sending;
    while (isSending);
  }

  /**
   * @param {{run: string, seen?: string, isStored: boolean}} opening
   * @param {Change[]} unsent What an earlier page left, which goes first.
   */
  function open(opening, unsent) {
    ({ run, seen, isStored } = opening);
    queue.push(...unsent.map((change) => ({ command: change.json.command, change })));
    unpainted = [...queue];
    visit = unsent[0]?.json.visit ?? visit;
    pump();
  }

  /**
   * @param {Command} command
   * @param {Options} [options]
   * @returns {Promise<boolean>} Whether it was accepted, once the page shows the result.
   */
  function send(command, options = {}) {
    return new Promise((done) => {
      stay();
      const replaced = options.gesture && queue.at(-1)?.gesture === options.gesture ? queue.pop() : undefined;
      // The server never hears of the replaced part of a drag, so this part starts where that one did.
      const whole = replaced?.command.from ? { ...command, from: replaced.command.from } : command;
      unpainted = unpainted.filter((job) => job !== replaced);
      enqueue({ ...options, command: whole, done });
      if (replaced?.change) outbox.withdraw(replaced.change);
      replaced?.done?.(true);
      reel.nudge();
      pump();
    });
  }

  /**
   * Whenever nothing else is waiting, send what `source` gives. That is how Play keeps one request in flight.
   * Frames that came earlier and have not been shown are taken back.
   * @param {Feed} source
   */
  function keepSending(source) {
    feed = source;
    reel.stop();
    pump();
  }

  /**
   * Show another run on this page. Commands go to the one on screen until the other's picture is here.
   * @param {string} id
   * @returns {Promise<boolean>} False if there is no such run, or the user has carried on with this one meanwhile.
   */
  async function switchTo(id) {
    await whenIdle();
    return show(id);
  }

  /** @param {string} id */
  async function show(id) {
    const before = commandsGiven;
    const reply = await page.request(frameOf(id));
    if (reply.response.status === 404) page.forget(id);
    if (!reply.response.ok || commandsGiven !== before) return false;
    visit = randomToken();
    take(reply.response, id);
    await paint(reply, true);
    return true;
  }

  /** @param {Job} job */
  function bodyOf({ command, gesture }) {
    commandsGiven += 1;
    return { command, gesture, visit, seen, page: page.name() };
  }

  /** @param {Job} job */
  function enqueue(job) {
    const json = { ...bodyOf(job), sender, number: commandsGiven };
    job.change = outbox.keep({ method: "POST", path: `/runs/${run}/commands`, json, context: page.context() });
    queue.push(job);
    unpainted.push(job);
    page.announce("command");
  }

  /** @param {Job} job @param {object} fields */
  async function sendFrame(job, fields) {
    const json = { ...bodyOf(job), ...fields, id: randomToken(), playing: true, burst: job.eager ? burst : 1 };
    if (owns) json.seen = undefined;
    else {
      stay();
      page.announce("command");
    }
    const reply = await page.request(`${root}/runs/${run}/commands`, { method: "POST", json });
    page.noteWork(workedOn(reply.response));
    return reply;
  }

  /** @param {string} [leftOut] A selector. */
  function heldPanels(leftOut) {
    const coming = { ...reel.keysToCome(), ...arriving };
    return Object.fromEntries(page.panels(leftOut).map(({ panel = "", key }) => [panel, coming[panel] ?? key]));
  }

  /** During Play, some panels are asked for only now and then. @param {string} slow A selector. */
  function panelsInPlay(slow) {
    if (performance.now() - slowPanelsAskedAt < SLOW_PANEL_INTERVAL) return heldPanels(slow);
    slowPanelsAskedAt = performance.now();
    return heldPanels();
  }

  /** @returns {Job | null} */
  function nextJob() {
    const overshoot = reel.overshoot();
    reel.unload(true);
    const job = overshoot
      ? { command: { do: "rewind", ...overshoot } }
      : (queue.shift() ?? feed(burst, frameMilliseconds));
    if (!job || !("eager" in job && job.eager)) {
      reel.unload();
      [burst, frameMilliseconds] = [1, 0];
    }
    return job;
  }

  /** @param {Job} job */
  function dispatch(job) {
    if (!job.change) return sendFrame(job, { panels: job.eager ? panelsInPlay("[data-slow]") : heldPanels() });
    // A drag leaves Play no turn of its own, so each move of a point takes a frame along.
    const frame = job.command.do === "move" && feed(1, 0);
    const then = frame ? { ...frame.command, do: undefined } : undefined;
    const fields = { then, panels: then ? panelsInPlay("[data-slow], [data-secondary]") : heldPanels() };
    // Only a command that is still in the queue is ever withdrawn, so this one has a reply.
    return /** @type {Promise<Reply>} */ (outbox.release(job.change, fields));
  }

  function launch() {
    const job = nextJob();
    return job && { job, sentAt: performance.now(), reply: dispatch(job) };
  }

  function pump() {
    if (!isSending) sending = sendAll();
  }

  async function sendAll() {
    isSending = true;
    let flight = launch();
    let hasPlayed = false;
    while (flight) {
      const { job, sentAt } = flight;
      const isFrame = !job.change;
      const { response, text } = await flight.reply;
      hasPlayed ||= isFrame;
      page.report({ response, text }, job);
      if (response.ok) take(response);
      if (job.eager && response.ok) {
        await play({ response, text }, performance.now() - sentAt);
        flight = launch();
        continue;
      }
      if (isFrame && hasEnded(response)) page.announce("ended");
      // A long way back is covered in slices, each laying checkpoints for the next.
      const goesOn = response.headers.get("X-Arrived") === "false" && isReturn(job.command) && !queue.length;
      if (goesOn) enqueue({ ...job });
      flight = launch();
      const settled = !queue.length && (!flight || (!flight.job.change && !isFrame));
      await paint({ response, text: response.ok ? text : "" }, settled, job);
      if (!goesOn) job.done?.(response.ok);
      flight ??= launch();
    }
    isSending = false;
    if (hasPlayed) await refresh(true);
  }

  /**
   * Start to show a burst, and return when it is time for the next request.
   * @param {Reply} reply
   * @param {number} roundTrip
   */
  async function play({ response, text }, roundTrip) {
    const steps = listIn(response.headers, "X-Steps").map(Number);
    reel.load(text, steps, arriving, roundTrip);
    frameMilliseconds = roundTrip / Math.max(steps.length - 1, 1);
    arriving = {};
    seen = response.headers.get("X-Seen") ?? seen;
    // Enough to keep the display busy until the next reply, with one to spare.
    burst = Math.min(Math.max(Math.ceil(roundTrip / DISPLAY_FRAME) + 1, SHORTEST_BURST), LONGEST_BURST);
    const isShown = await reel.runDownTo(hasEnded(response) ? 0 : burst, () => queue.length);
    if (isShown && hasEnded(response)) page.announce("ended");
  }

  /**
   * @param {Response} response
   * @param {string} id The run that was asked for.
   */
  function take({ headers }, id = run) {
    arriving = Object.fromEntries(listIn(headers, "X-Keys").map((pair) => pair.split(":")));
    revision = headers.get("ETag") ?? "";
    owns = headers.get("X-Owner") === "true";
    isStored = headers.has("X-Run");
    const before = run;
    run = headers.get("X-Run") ?? id;
    if (run !== before) page.adopt(run);
  }

  /**
   * @param {Reply} reply
   * @param {boolean} settled No command of the user is on its way, so controls may be put back to the run's values.
   * @param {Job} [job] The one that this is the result of.
   */
  async function paint({ response, text }, settled, job) {
    seen = response.headers.get("X-Seen") ?? seen;
    await page.draw(text);
    arriving = {};
    unpainted = unpainted.filter((other) => other !== job);
    page.announce("frame", { settled });
  }

  /** @param {string} id */
  function frameOf(id) {
    const panels = Object.entries(heldPanels()).map((pair) => pair.join(":"));
    return `${root}/runs/${id}/frame?panels=${panels.join(",")}`;
  }

  /** Catch up with changes made elsewhere: by the run's owner, another tab or a program. */
  async function refresh(evenIfUnchanged = false) {
    const [asked, before] = [run, commandsGiven];
    const headers = revision && !evenIfUnchanged ? { "If-None-Match": revision } : undefined;
    const reply = await page.request(frameOf(run), { headers });
    if (asked !== run || before !== commandsGiven || isSending) return;
    if (reply.response.status === 404) {
      isStored = false;
      page.forget(run);
      if (seen) page.sayDeleted();
      else await show(page.drawnRun()); // It was only remembered, and the server's own picture is still here.
    } else if (reply.response.status === 200) {
      take(reply.response);
      await paint(reply, true);
    }
  }

  const refreshIfStored = () => isStored && !isSending && refresh();

  const questions = { currentRun, ownsRun, isIdle, whenIdle, waitingCommands };
  return { ...questions, open, send, keepSending, switchTo, refresh, refreshIfStored };
}
