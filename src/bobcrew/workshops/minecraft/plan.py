"""A structure's plan: the build that the player approves, the brief that shows it, and the job that saves it."""

from bobcrew.runtime import artifacts
from bobcrew.runtime.artifacts import Artifact
from bobcrew.runtime.jobs.context import Context
from bobcrew.runtime.jobs.records import Result
from bobcrew.runtime.store.database import Store
from bobcrew.workshops.minecraft import formats
from bobcrew.workshops.minecraft.blueprint.compiler import compile_blueprint
from bobcrew.workshops.minecraft.building import BLUEPRINT, Build, Design
from bobcrew.workshops.minecraft.design.kinds import every
from bobcrew.workshops.minecraft.game import versions
from bobcrew.workshops.minecraft.placement.job.standing import Delivery
from bobcrew.workshops.minecraft.placement.orders import Order
from bobcrew.workshops.minecraft.placement.plans import ASKS_FIRST, READ_BACK, VERSION
from bobcrew.workshops.minecraft.preview import summary
from bobcrew.workshops.protocol import Brief, Plan, Step

LISTED_MATERIALS = 5
NOT_THE_GALLERY = 'For a new design instead, say "not from the gallery"'


class Body(Design, frozen=True):
    """Version 1 has only a wish and its blueprint. The plan of terrain work or of an undo has only an order."""

    drawn: Artifact | None = None
    """The blocks of a build that has no blueprint, so that what is built is what was pictured if its file changes."""
    suffix: str = ".schem"
    order: Order | None = None
    """Where to place it. Without one, only files are made."""


def propose(store: Store, build: Build, suffix: str, order: Order | None = None, *, pictured: bool = True) -> Plan:
    design = build.design
    features = (every()[design.wish.kind].features,) if design.wish and design.wish.kind else ()
    materials = "; ".join(summary.materials(build.grid, most=LISTED_MATERIALS))
    front = "the player" if order and order.at is None else "south"
    facing = f"; the front faces {front}" * (not (design.path or design.quarters))
    saving = (
        Step(bot="creative", text=f"turn this design into a {suffix} file"),
        *[Step(bot="auditor", text="read the file back and compare every block")] * (suffix in formats.READABLE),
    )
    brief = Brief(
        goal=build.goal,
        in_scope=(
            *features,
            f"Materials: {materials}",
            *([f"Placing it {_site(order)}"] if order else []),
            f"A {suffix} file, a picture and a 3D view",
        ),
        out_of_scope=(*build.shortfall, *["Placing it in a world"] * (order is None)),
        constraints=(
            f"Blocks of Minecraft Java {build.version}{facing}",
            *build.notes,
            *design.dropped,
            *[NOT_THE_GALLERY] * (design.source == "gallery"),
            *[ASKS_FIRST] * (order is not None),
        ),
        next_steps=(Step(bot="creative", text=f"build this design on {order.server}"), READ_BACK) if order else saving,
        estimate=f"{build.extent}. Saving it takes a few seconds and costs nothing. "
        f"Placing it by commands takes {summary.placing_time(build.command_count)}.",
        picture=artifacts.keep(store, f"{design.name}.png", build.picture()) if pictured else None,
    )
    copy = None if design.blueprint else formats.write(build.drawn, ".schem", name=design.name).data
    drawn = artifacts.keep(store, f"{design.name}.schem", copy) if copy else None
    body = Body(**dict(design), drawn=drawn, suffix=suffix, order=order).model_dump(mode="json")
    resource = order.server.resource if order else None
    return Plan(
        workshop="minecraft", version=VERSION, brief=brief, body=body, resource=resource, queues=order is not None
    )


def _site(order: Order) -> str:
    player = order.near or order.requester or "you"
    spot = f"at {','.join(map(str, order.at))}" if order.at else f"in front of {player}"
    spot = "where the earlier one stands" if order.replaces and not order.at else spot
    return f"on {order.server}, {spot}" + f" in {order.world}" * bool(order.world)


def order_of(plan: Plan) -> Order | None:
    order = plan.body.get("order")
    return Order.model_validate(order) if order else None


def opened(store: Store, plan: Plan) -> tuple[Build, str]:
    """The plan's build, and the ending of the file to write."""
    body = Body.model_validate(plan.body)
    design = Design(**{name: getattr(body, name) for name in Design.model_fields})
    if body.drawn:
        return Build(design, formats.parse(artifacts.read(store, body.drawn), body.drawn.name).grid), body.suffix
    assert body.blueprint
    version = versions.named(body.version) if body.version else versions.DEFAULT
    build = Build(design, compile_blueprint(body.blueprint, max_blocks=None, version=version))
    if plan.version == 1 and body.wish:
        build = build.having(name=body.blueprint.name, goal=plan.brief.goal, ignored=body.wish.ignored)
    return build, body.suffix


def carry_out(store: Store, plan: Plan, context: Context) -> Result | None:
    if order := order_of(plan):
        from bobcrew.workshops.minecraft.placement.job import carrying

        def deliver(build: Build) -> Delivery:
            return _delivery(plan, build, context)

        return carrying.carry_out(context, order, lambda: opened(store, plan)[0], deliver)
    build, suffix = opened(store, plan)
    checked = suffix in formats.READABLE
    context.check()
    context.explain("minecraft.files")
    context.progress("Writing the schematic and reading it back." if checked else "Writing the commands.")
    made = _delivery(plan, build, context)
    lines = [
        f"Built. {plan.brief.goal}; {build.extent}.",
        *["Verified: I read the schematic back, and every block matches the design."] * checked,
        *made.lines,
        build.how_to_place(suffix),
    ]
    return Result(ok=True, report="\n".join(lines), files=made.files, facts=made.facts)


def _delivery(plan: Plan, build: Build, context: Context) -> Delivery:
    name, suffix = build.design.name, plan.body.get("suffix", ".schem")
    written = build.file(suffix)
    files = [context.keep(name + suffix, written.data), *filter(None, [plan.brief.picture])]
    files.append(context.keep(f"{name}.html", build.viewer()))
    if build.design.source == "model":
        files.append(context.keep(name + BLUEPRINT, build.file(BLUEPRINT).data))
    facts = build.facts | {"dropped": [*build.design.dropped, *written.dropped]}
    return Delivery(facts=facts, files=tuple(files), lines=(*build.shortfall, *written.dropped))
