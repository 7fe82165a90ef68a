// Putting the page together.

import { changeTab, objectChangeTab } from "./changes.js";
import { showDetail } from "./detail.js";
import { offerUndoing } from "./filters.js";
import { showFlameGraph } from "./flame.js";
import { functionTab } from "./functions.js";
import { listingTabs } from "./listing.js";
import { neighbourTab } from "./neighbours.js";
import { objectTab, showObjectBar } from "./objects.js";
import { readProfile } from "./profile.js";
import { rankTab, spreadTab } from "./ranks.js";
import { offerScopes } from "./scope.js";
import { offerSearch } from "./search.js";
import { stateDeriver } from "./state.js";
import { Store } from "./store.js";
import { offerTabs } from "./tabs.js";
import { offerThemes } from "./theme.js";
import { threadTab } from "./threads.js";
import { showTimeline } from "./timeline.js";
import { showRun } from "./trust.js";

function main() {
  const profile = readProfile();
  const store = new Store(stateDeriver(profile));
  offerThemes(store);
  offerSearch(profile, store);
  offerScopes(profile, store);
  offerUndoing(store);
  showRun(profile, store);
  showObjectBar(profile, store);
  offerTabs("table", store, [
    changeTab, objectChangeTab, rankTab, spreadTab, functionTab, objectTab, threadTab,
  ].map((tabOf) => tabOf(profile, store)));
  showDetail(profile, store);
  offerTabs(
    "detail", store, [neighbourTab(profile, store), ...listingTabs(profile, store)]);
  // These two come last, since they measure the room that the others leave.
  showTimeline(profile, store);
  showFlameGraph(profile, store);
}

main();
