// The clock, the list of what is to be moved, and at the end the pay.

import { useEffect } from "react";
import { useTable } from "ropekit/react";
import { notify } from "../../shared/page/notices.ts";
import { adviceFor } from "../advice.ts";
import { isFragile, pieceOf } from "../level/furniture.ts";
import { goodsOf, type Job } from "../rules/job.ts";
import { LeaveButton } from "./crew_panel.tsx";
import { useRoom, useRoomValue } from "./room.ts";
import { clock, describeTally, dollars } from "./wording.ts";

/** In seconds: with less left, the clock turns red. */
const HURRY = 30;

export function JobSheet() {
  const { movers } = useRoom(), items = useTable(movers.table).map(([, item]) => item);
  const job = useRoomValue(({ movers }) => movers.job());
  const seconds = useRoomValue(({ movers }) => movers.secondsLeft());
  const advice = useRoomValue(adviceFor);

  useEffect(() =>
    movers.onDamaged(({ kind, loss, left }) => {
      const { name } = pieceOf(kind);
      notify(`${name} ${left > 0 ? "knocked" : "smashed"}: −${dollars(loss)}`, "warning");
    }), [movers]);

  return (
    <>
      <section className="sheet panel" aria-label="Job">
        <h1>
          <span role="timer" className={seconds < HURRY ? "hurry" : ""}>{clock(seconds)}</span>
          <span className="pay">{dollars(goodsOf(items))}</span>
        </h1>
        <ul>
          {items.map(({ kind, body, value, isLoaded }) => (
            <li key={kind} className={body === null ? "smashed" : isLoaded ? "loaded" : ""}>
              <span>{pieceOf(kind).name} {isFragile(kind) && <small>fragile</small>}</span>
              <span className={value < pieceOf(kind).value ? "knocked" : ""}>{dollars(value)}</span>
            </li>
          ))}
        </ul>
        {advice && <p role="status">{advice}</p>}
      </section>
      {job?.outcome && <Payslip {...job.outcome} />}
    </>
  );
}

function Payslip({ goods, bonus, secondsLeft }: NonNullable<Job["outcome"]>) {
  const { movers } = useRoom(), tally = useRoomValue(({ movers }) => movers.tally());
  useEffect(() => document.exitPointerLock?.(), []);

  return (
    <section className="payslip card" aria-label="Pay">
      <h1>{secondsLeft > 0 ? "Job done" : "Time is up"}</h1>
      <dl>
        <dt>In the van</dt>
        <dd>{dollars(goods)}</dd>
        <dt>For {clock(secondsLeft)} to spare</dt>
        <dd>{dollars(bonus)}</dd>
        <dt>Pay</dt>
        <dd>{dollars(goods + bonus)}</dd>
      </dl>
      <p className="tally">
        The crew has earned {describeTally(tally)}. Its best paid {dollars(tally.best)}.
      </p>
      <div className="row actions">
        <button type="button" className="primary" onClick={() => movers.nextJob()}>Next job</button>
        <LeaveButton />
      </div>
    </section>
  );
}
