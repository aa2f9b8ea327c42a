import { describeBest, formatDistance, type Standings } from "../../../sim/compare/optimum/optimum.ts";
import { FIGURES } from "../../../sim/figures/figures.ts";
import { formatCount } from "../../../sim/format.ts";
import { useAfterPause } from "../use-after-pause.ts";
import { workers } from "./jobs.ts";
import type { Workload } from "./workload.ts";

/** After the sweep's first results, which are higher on the page. */
const SETTLE_MS = 400;

function Schedules({ standings, length }: { standings: Extract<Standings, { applies: true }>; length: number }) {
  const { label, format } = FIGURES[standings.measure];
  const best = {
    title: "The best possible",
    price: standings.price,
    distance: 0,
    compactedAt: standings.schedule.map(({ at }) => at),
  };
  return (
    <table class="figures schedules" aria-label="Each trigger against the best schedule">
      <thead>
        <tr>
          <th scope="col">Trigger</th>
          <th scope="col">When it compacts, start to end</th>
          <th scope="col">Times</th>
          <th scope="col">{label}</th>
          <th scope="col">Above the best</th>
        </tr>
      </thead>
      <tbody>
        {[
          best,
          ...standings.triggers.toSorted(
            (a, b) => Number(a.distance === null) - Number(b.distance === null) || a.price - b.price,
          ),
        ].map((row) => (
          <tr key={row.title}>
            <th scope="row">{row.title}</th>
            <td>
              <svg viewBox={`0 0 ${length} 1`} preserveAspectRatio="none" aria-hidden="true">
                <path d={row.compactedAt.map((at) => `M${at} 0v1`).join("")} />
              </svg>
            </td>
            <td>{formatCount(row.compactedAt.length)}</td>
            <td>{format(row.price)}</td>
            <td>{row === best ? "" : formatDistance(row.distance)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function BestPossible({ workload: { scenario, conversation, key } }: { workload: Workload }) {
  const { result, isCurrent } = useAfterPause<Standings>(
    key,
    () => workers()[0].remote.findStandings(scenario, conversation),
    SETTLE_MS,
  );
  const standings = isCurrent ? result : null;
  return (
    <section class="best-possible" aria-labelledby="best-title">
      <h2 id="best-title">How close to perfect is it?</h2>
      <p class="finding">
        {standings ? (standings.applies ? describeBest(standings) : standings.reason) : "Searching every schedule…"}
      </p>
      {standings?.applies && (
        <>
          <Schedules standings={standings} length={conversation.length} />
          <p class="hint">{standings.heldFixed}</p>
        </>
      )}
    </section>
  );
}
