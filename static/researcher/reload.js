/** For a page that is waiting for something: it looks again in a moment. */

setTimeout(() => location.reload(), 2000);
