/** Calling back somebody who is in another tab. */

const TITLE = document.title;

/**
 * Chime, and while the tab is hidden, say why in its title.
 * @param {string} reason
 */
export function callAttention(reason) {
  if (document.hidden) {
    document.title = `● ${reason}`;
    document.addEventListener("visibilitychange", () => (document.title = TITLE), { once: true });
  }
  if (!window.AudioContext) return;
  const audio = new AudioContext();
  const tone = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio, { gain: 0.15 });
  tone.frequency.setValueAtTime(880, 0.15);
  volume.gain.exponentialRampToValueAtTime(0.001, 0.7);
  tone.connect(volume).connect(audio.destination);
  tone.onended = () => audio.close();
  tone.start();
  tone.stop(0.7);
}
