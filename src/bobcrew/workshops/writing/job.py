"""One writing job. After a crash it runs again from the top, and its notes bring it to where it was."""

from bobcrew.runtime import prompts, reasons
from bobcrew.runtime.daily import CapReached
from bobcrew.runtime.errors import BobError, UnusableAnswer
from bobcrew.runtime.jobs.context import Cancelled, Context, Suspended
from bobcrew.runtime.jobs.records import Job, Result
from bobcrew.runtime.leases import LeaseLost
from bobcrew.runtime.outbox import LEADER
from bobcrew.runtime.store.database import StoreFailed
from bobcrew.workshops.writing import copies, delivering, figures, planning, reporting
from bobcrew.workshops.writing.auditing import Review
from bobcrew.workshops.writing.authoring import Manuscript
from bobcrew.workshops.writing.desk import LASTING, Desk
from bobcrew.workshops.writing.material import Material, enclosed
from bobcrew.workshops.writing.plan import AUDITOR, Commission, Delivery


def carry_out(work: Commission, context: Context) -> Result:
    try:
        return _Job(work, context).run()
    except CapReached as reached:
        with context.write() as session:
            session.get_one(Job, context.job.id).paused = True
            context.reason(session, reasons.Kind.VETOED, f"Paused: {context.job.title}", str(reached))
        context.tell(f"{reached} The writing is paused, and its finished steps are kept.")
        raise Suspended from reached


class _Job:
    def __init__(self, work: Commission, context: Context) -> None:
        self.work, self.context = work, context
        self.desk = Desk(work, context, planning.scene_of(context.home, work, context))
        self.before = context.once(
            f"{LASTING}before",
            dict[str, copies.Current],
            lambda: {each.name: copies.current(context.home, each) for each in work.earlier},
        )
        self.texts = {name: each.text for name, each in self.before.items()}
        self.material = Material(self.desk, self.texts.values())
        self.manuscripts = [
            Manuscript(each, self.texts.get(each.name), self.desk, self.material) for each in work.documents
        ]
        self.review = Review(self.desk, self.material, self.manuscripts)
        self.written = False
        self.remarks: list[str] = []

    def run(self) -> Result:
        try:
            self._write()
            self._run_errands()
            self.context.check()
        except (CapReached, LeaseLost, StoreFailed):
            raise
        except BobError as error:
            cancelled = isinstance(error, Cancelled)
            return self._delivered(error) if self.written and not cancelled else self._unfinished(error)
        return self._delivered(None)

    def _write(self) -> None:
        self.material.gather()
        for each in self.manuscripts:
            each.write()
        if empty := [each.document.title for each in self.manuscripts if not each.has_text]:
            raise UnusableAnswer(f"The model wrote nothing for {', '.join(empty)}. Try again, or a larger model.")
        self.written = True
        if self.manuscripts:
            self.review.conduct()

    def _run_errands(self) -> None:
        desk, work = self.desk, self.work
        if work.reminds:
            prompt = prompts.render(__package__, "remind", said=desk.said)
            outcome = desk.step(
                "", LEADER, "setting the reminder", prompt, purpose="reminder", tools=("reminders",), own_words=True
            )
            self.remarks.append(f"The leader, on the reminder: {outcome.text or '(no answer)'}")
        texts = self._texts()
        if work.sends and (reporting.missing(texts.values()) or figures.flags("".join(texts.values()))):
            self.remarks.append('It is not sent, as it has marks to settle. Once they are gone, say "send it".')
        elif work.sends:
            shown = "\n\n".join(enclosed("document", f'file="{name}.md"', text) for name, text in texts.items())
            prompt = prompts.render(__package__, "send", said=desk.said, documents=shown)
            outcome = desk.step(texts, LEADER, "preparing to send it", prompt, purpose="sending", tools=("mcp",))
            self.remarks.append(f"The leader, on sending it: {outcome.text or '(no answer)'}")

    def _texts(self) -> dict[str, str]:
        return self.texts | {each.document.name: self._finished(each) for each in self.manuscripts}

    def _finished(self, manuscript: Manuscript) -> str:
        return delivering.finished(manuscript.draft, self.material.evidence, self.desk.sources)

    def _delivered(self, error: BobError | None) -> Result:
        texts = self._texts()
        handed = delivering.hand_over(self.work, self.context, texts)
        judgement, faults = self.review.judgement, [fault.told for fault in self.review.faults]
        unmet = tuple(faults) if self.manuscripts else self.work.unmet
        late = self.desk.steers[len(self.review.heard) :]
        delivery = Delivery(
            job=self.context.job.id,
            documents=handed.documents,
            written=True,
            finished=not error and (not self.manuscripts or bool(judgement and not judgement.unjudged)),
            missing=reporting.missing(texts.values()),
            unmet=unmet,
            steers=self.review.heard,
        )
        own = {file.name: file for document in handed.documents for file in document.files}
        extra = {name: file for name, file in self.desk.files.items() if name not in own}
        remarks = [
            *self.material.remarks,
            *(f"{notice}." for each in self.before.values() for notice in each.notices),
            *reporting.unflagged(texts, self.material.evidence.text),
            *handed.remarks,
            *self.remarks,
            *(f'This came too late, so ask for it again: "{each}"' for each in late),
            *[f"The bots also saved {', '.join(extra)}, which nobody checked."] * bool(extra),
        ]
        verdict = reporting.verdict(judgement, self.review.revisions, error) if self.manuscripts else str(error or "")
        report = reporting.delivered(delivery, texts, verdict, remarks)
        self.desk.log(AUDITOR, " ".join([verdict or "No text changed, so there was no audit.", *unmet]))
        files = (*own.values(), *extra.values())
        return Result(ok=not error and handed.whole, report=report, files=files, facts=delivery.model_dump(mode="json"))

    def _unfinished(self, error: BobError) -> Result:
        """What there is, as files of another name, so that it is not taken for the document."""
        drafts = tuple(
            self.context.keep(f"{each.document.name}-unfinished.md", self._finished(each).encode())
            for each in self.manuscripts
            if each.has_text and each.draft.text != each.delivered
        )
        delivery = Delivery(
            job=self.context.job.id, documents=self.work.earlier, written=False, finished=False, steers=self.desk.steers
        )
        kept = " What was written is attached, unfinished and unchecked." * bool(drafts)
        stands = " The delivered files are as they were." * bool(self.work.earlier)
        return Result(ok=False, report=f"{error}{kept}{stands}", files=drafts, facts=delivery.model_dump(mode="json"))
