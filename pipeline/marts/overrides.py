"""Applies the options of `rank` to tables as they are made, so that the SQL knows nothing of them."""

from pipeline.core.overrides import Overrides
from pipeline.core.sqltext import literal


def overridden(table: str, select: str, overrides: Overrides) -> str:
    if overrides.tools and table == "stg_reported":
        return f"from ({select}) where tool in ({', '.join(map(literal, overrides.tools))})"
    if overrides.is_lenient and table in ("ref_recipes", "ref_catalog"):
        lenient = "if(filter = 'strict-match', 'flexible-extract', filter) as filter"
        return f"select * replace ({lenient}) from ({select})"
    if overrides.floors and table == "ref_chance_floors":
        given = ", ".join(f"({literal(name)}, {chance!r}::double)" for name, chance in overrides.floors.items())
        return f"""
            with given (benchmark, chance) as (values {given})
            from ({select}) where not (is_general_set(floor_set) and benchmark in (select benchmark from given))
            union all by name
            select
                *, '--floor' as source_file, 0 as line, 'core' as floor_set, 'given with --floor' as basis
            from given
        """
    return select
