/** Calling back somebody who is in another tab. */

const TITLE = document.title;

/** @type {AudioContext | undefined} */
let audio;

/** Call it on each click: browsers let only a gesture start a page's sound, or start it again. */
export function allowChime() {
  if (!window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

/**
 * Chime, and while the tab is hidden, say why in its title.
 * @param {string} reason
 */
export function callAttention(reason) {
  if (document.hidden) {
    document.title = `● ${reason}`;
    document.addEventListener("visibilitychange", () => (document.title = TITLE), { once: true });
  }
  if (audio?.state === "running") chime(audio);
}

/** @param {AudioContext} context */
function chime(context) {
  const now = context.currentTime;
  const tone = new OscillatorNode(context, { frequency: 660 });
  const volume = new GainNode(context);
  tone.frequency.setValueAtTime(880, now + 0.15);
  volume.gain.setValueAtTime(0.15, now);
  volume.gain.exponentialRampToValueAtTime(0.001, now + 0.7);
  tone.connect(volume).connect(context.destination);
  tone.start(now);
  tone.stop(now + 0.7);
}
