"""A sprint that any home may carry, with each home's steps taken by hand."""

from dataclasses import dataclass

from bobcrew.runtime.jobs import records
from bobcrew.runtime.jobs.custody import taken_up
from bobcrew.workshops import registry
from bobcrew.workshops.software import planning
from bobcrew.workshops.software.plan import Sprint, stored
from bobcrew.workshops.software.roaming import departing
from bobcrew.workshops.software.sprint import schedule


@dataclass
class Roaming:
    planned: Sprint
    job: str

    @classmethod
    def submit(cls, home, repo, agent="command:touch a", approval="yes"):
        site = planning.site_of(home, repo.root, agent=agent)
        plan = departing.plan_of(home, planning.as_one_task(home, site, "Greet"))
        with home.store.write() as session:
            return cls(stored(plan), registry.submit(session, home, plan, approval, detached=True))

    def carry(self, home):
        """To its end."""
        with taken_up(home, self.job) as context:
            while (result := schedule.advance(self.planned, context)) is None:
                for part in context.parts.to_launch():
                    context.parts.run(part)
            with context.write() as session:
                records.finish(session, records.find(session, self.job), result)
        return result

    def cancel(self, home):
        with home.store.write() as session:
            records.find(session, self.job).cancelling = True
