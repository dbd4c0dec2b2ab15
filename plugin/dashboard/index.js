// Hermes loads this as a plain script and expects a component at once. The page itself is ES modules.
(() => {
  const { createElement, lazy, Suspense } = window.__HERMES_PLUGIN_SDK__.React;
  const address = new URL("ui/web.js", document.currentScript.src).href;
  const Failed = () =>
    createElement("p", { role: "alert" }, "Upheld's page did not load. Reload to try again.");
  const Page = lazy(() => import(address).catch(() => ({ default: Failed })));
  window.__HERMES_PLUGINS__.register("upheld", () =>
    createElement(Suspense, { fallback: "Loading Upheld…" }, createElement(Page)),
  );
})();
