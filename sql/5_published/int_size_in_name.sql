-- One row per model whose name has a plain size: the first, in the last part of the name that has one.
with names as (
    select
        model,
        string_split(regexp_replace(
            regexp_replace(lower(base), '(\d)p(\d+[bm])', '\1.\2'),
            '\d[bm]-\d+e\b|moe-[\d.]+b-[\d.]+b|\d ?[x×*] ?[\d.]+[bm]'  -- experts: 17B-16E, MoE-1B-7B, 8x7B
                || '|[^a-z0-9.](\d_|0-)\d+b'  -- 1_6b may be 1.6 or 6
                || '|(instruct|chat|context|ctx)[-_]\dm|tokens?[-_][\d.]+[bm]|[bm][-_ ]?tok',  -- counts of tokens
            'x', 'g'
        ), '/') as parts
    from int_model_name
    where name = model
),

sizes as (
    select
        model, place,
        unnest(regexp_extract(
            part, '(?:^|[^a-z0-9.])(\d{1,4}(?:\.\d+)?)([bm])(\d?)(?:$|[^a-z0-9])', ['whole', 'unit', 'tenths']
        ))
    from (select model, unnest(parts) as part, generate_subscripts(parts, 1) as place from names)
)

select
    model,
    arg_max((whole::double + ('0.' || tenths)::double) * if(unit = 'b', 1e9, 1e6), place)::bigint as size_in_name
from sizes
where try_cast(whole as double) >= 0.01
group by model
