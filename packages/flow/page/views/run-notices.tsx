import { hasExpired, type Wait, waitsOf } from "../model/data.js";
import { dateAndTime, line } from "../model/format.js";
import { onionOf } from "../model/onion.js";
import { outcomeOf, stateOf } from "../model/status.js";
import type { Run } from "../model/tree.js";
import { linkTo } from "./address.js";

/** What to know about a run as a whole: why it ended early, and where its other parts are. */
export function RunNotices({ run }: { run: Run }) {
  const { resumes, resumedBy } = run;
  const notice = noticeOf(run);
  return (
    <>
      {notice && <p className="notice">{notice}</p>}
      {resumes && <OtherPart run={resumes} text="This resumes" link={`the run that ${endingOf(resumes)}`} />}
      {resumedBy && <OtherPart run={resumedBy} text={`This run ${endingOf(run)}, and went on in`} link="its resume" />}
    </>
  );
}

function noticeOf(run: Run): string | undefined {
  const why = line(run.root.end?.error, 300);
  const waits = waitsOf(run).map(sentenceFor).join(" ");
  const { settledBy } = onionOf(run.root);
  const notices: Partial<Record<ReturnType<typeof stateOf>, string>> = {
    unknown: "The connection broke during this run, so events may be missing.",
    stopped: `Stopped: ${why}`,
    cancelled: why && `Cancelled: ${why}`,
    failed: settledBy?.threw && `The plugin ${line(settledBy.plugin)} threw: ${why}`,
    stuck: `Stuck: ${why}`,
    paused: `Waiting: ${waits || why}`,
    sleeping: `Sleeping: ${waits}`,
    expired: `Expired: ${waits}`,
  };
  return line(notices[stateOf(run.root)], 600);
}

function sentenceFor(wait: Wait): string {
  const name = line(wait.name, 40);
  const time = wait.expiresAt === undefined ? undefined : dateAndTime(wait.expiresAt);
  if (wait.isSleep) return `It is due on ${time}.`;
  if (hasExpired(wait)) return `The time to answer for ${name} ran out on ${time}.`;
  const needs = `${name} needs ${wait.kind === "result" ? "a result" : "an approval"}${time ? ` by ${time}` : ""}.`;
  return wait.reason ? `${needs} ${line(wait.reason)}` : needs;
}

function endingOf({ root }: Run): string {
  const outcome = outcomeOf(root);
  if (stateOf(root) === "stuck") return "was stuck";
  if (outcome === "cancelled" || outcome === "stopped") return `was ${outcome}`;
  return outcome ?? "was cut off";
}

function OtherPart({ run: { root }, text, link }: { run: Run; text: string; link: string }) {
  return (
    <p className="notice joined">
      {text} <a href={linkTo({ node: root.id })}>{link}</a>, which began on {dateAndTime(root.startedAt)}.
    </p>
  );
}
