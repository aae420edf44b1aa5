// Builds the page. A view that means nothing for the front returns null and is left out.
import { createApp } from "./app.js";
import { element } from "./dom.js";
import { createData } from "./model/data.js";
import { readPayload } from "./model/payload.js";
import { actionsPanel } from "./panels/actions.js";
import { filtersPanel } from "./panels/filters.js";
import { masthead, warningsPanel } from "./panels/masthead.js";
import { matrixPanel } from "./panels/matrix.js";
import { rivalsPanel } from "./panels/rivals.js";
import { tooltip } from "./panels/tooltip.js";
import { verdictPanel } from "./panels/verdict.js";
import { allClassesView } from "./views/allClasses.js";
import { inRows } from "./views/card.js";
import { frontsView, pairsOfModelsView } from "./views/comparison.js";
import { costCurvesView } from "./views/costCurves.js";
import { evolvedView } from "./views/evolved.js";
import { falsePositivesView } from "./views/falsePositives.js";
import { figuresView } from "./views/figures.js";
import { kneesView } from "./views/knees.js";
import { mapsView } from "./views/maps.js";
import { neuroscaleView } from "./views/neuroscale.js";
import { pairsView } from "./views/pairs.js";
import { parallelView } from "./views/parallel.js";
import { rocView } from "./views/roc.js";
import { shellsView } from "./views/shells.js";
import { categoryMapView, uMatrixView } from "./views/som.js";
import { triangleView } from "./views/triangle.js";

// Cost curves say the most about which front is better, so they come early where there are several.
const viewsFor = (several) => [
  warningsPanel,
  evolvedView,
  frontsView,
  parallelView,
  rocView,
  several && costCurvesView,
  falsePositivesView,
  categoryMapView,
  kneesView,
  pairsOfModelsView,
  allClassesView,
  neuroscaleView,
  uMatrixView,
  !several && costCurvesView,
  triangleView,
  pairsView,
  mapsView,
  shellsView,
  figuresView,
];

const page = document.getElementById("page");

async function start() {
  const app = createApp(createData(await readPayload(document.getElementById("data").textContent)));
  const rule = [verdictPanel(app), rivalsPanel(app), matrixPanel(app), ...actionsPanel(app)];
  const filters = filtersPanel(app);
  const cards = viewsFor(app.data.fronts.length > 1)
    .filter(Boolean)
    .map((view) => view(app));
  const views = inRows(cards.filter(Boolean));
  page.classList.toggle("many-classes", app.data.q > 3);
  page.replaceChildren(
    masthead(app),
    element("aside.rule", { "aria-label": "The chosen rule" }, rule),
    element("main", {}, filters, element("div.views", {}, views)),
    tooltip(app),
  );
  app.render();
  document.documentElement.dataset.ready = Math.round(performance.now());
}

start().catch((error) => {
  page.textContent = `This report could not be shown (${error.message}). It needs a browser from 2024 or later.`;
  throw error;
});
