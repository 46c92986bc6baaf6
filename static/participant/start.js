// Starts the page's script, or says that the browser is too old for it. So that any browser can
// run this file, it is no module and keeps to ES5.
(function () {
  var script = document.createElement("script");
  var data = /** @type {HTMLElement} */ (document.getElementById("page-data"));
  var main = /** @type {HTMLElement} */ (document.getElementById("main"));

  // The newest features that the pages use, each of which came last to some browser.
  var isRecent =
    "HTMLDialogElement" in window &&
    "at" in Array.prototype &&
    window.CSS.supports("height", "1svh");

  if (isRecent) {
    script.type = "module";
    script.src = main.getAttribute("data-script") || "";
    document.head.appendChild(script);
  } else {
    main.textContent = JSON.parse(data.textContent || "").labels["page.too_old"];
  }
})();
