/* Upgrades <div class="romlens"> placeholders. Readers' files stay in their browsers. It is ES5, as ResourceLoader requires. */
(function () {
  /* The address of the package's lib/wiki.js. romlens.wasm must lie beside it. */
  var SCRIPT = "https://cdn.jsdelivr.net/npm/romlens@0.1.0/lib/wiki.js";
  var script;

  function load() {
    script = document.createElement("script");
    script.type = "module";
    script.src = SCRIPT;
    script.onerror = function () {
      document.querySelectorAll("romlens-figure, rom-lens").forEach(function (element) {
        element.textContent =
          SCRIPT + " could not be loaded. Its host must send Access-Control-Allow-Origin (CORS) and a JavaScript MIME type," +
          " and this wiki's content security policy must allow it in script-src.";
      });
    };
    document.head.appendChild(script);
  }

  mw.hook("wikipage.content").add(function (content) {
    content.find(".romlens:not(.romlens-ready)").each(function (_, place) {
      var element = document.createElement(place.getAttribute("data-view") === "inspector" || !place.getAttribute("data-path") ? "rom-lens" : "romlens-figure");
      element.setAttribute("path", place.getAttribute("data-path") || "");
      element.setAttribute("game", place.getAttribute("data-game") || "");
      place.classList.add("romlens-ready");
      place.textContent = "";
      place.appendChild(element);
      if (!script) load();
    });
  });
})();
