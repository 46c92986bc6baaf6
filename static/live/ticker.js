// A worker's timers keep their pace in a hidden tab, where the page's fire once a minute.
setInterval(() => postMessage(null), 1000);
