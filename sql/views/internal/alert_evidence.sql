-- One row per current alert, with its change and the evidence for its cause put into words.
CREATE VIEW alert_evidence AS
WITH worded AS (
    SELECT
        *,
        CASE WHEN value_to > value_from THEN 'rose' ELSE 'fell' END AS moved,
        CASE
            WHEN by_wording THEN format(
                'the share of articles whose {} read like its own{} changed by {:+.0f}%',
                mentioned_in, coalesce(' and that carry ' || neighbor, ''),
                100 * (mentions_to / nullif(mentions_from, 0) - 1)
            )
            WHEN signal = 'usage' AND mentions_from + mentions_to = 0 THEN mentioned_in || ' never name it'
            WHEN signal = 'usage' THEN format(
                '{} name it in {:.3g}% of articles, then {:.3g}%', mentioned_in, 100 * mentions_from, 100 * mentions_to
            )
            ELSE format(
                '{} is on {:.0f}% of the articles whose {} name it, then {:.0f}%',
                neighbor, 100 * mentions_from, mentioned_in, 100 * mentions_to
            )
        END AS in_text,
        coalesce('its ' || nullif(cause_relation, 'itself') || ' ' || cause_descriptor, 'it') AS edited,
        first_release <= year_from AND last_release >= year_to AS has_mesh
    FROM current_findings, (SELECT min(release) AS first_release, max(release) AS last_release FROM release_descriptors)
    WHERE status = 'changed'
)
SELECT
    *,
    CASE signal
        WHEN 'context' THEN format(
            '{} is on {:.0f}% of its articles, then {:.0f}%', neighbor, 100 * value_from, 100 * value_to
        )
        WHEN 'usage' THEN format(
            'its share of articles {} from {:.3g}% to {:.3g}%', moved, 100 * value_from, 100 * value_to
        )
        ELSE format('F1 {} from {:.2f} to {:.2f}', moved, value_from, value_to)
    END AS description,
    CASE cause
        WHEN 'echo' THEN format('the rest of its company held still, while that of {} moved', source)
        WHEN 'vocabulary' THEN concat_ws(
            '; ',
            CASE cause_change
                WHEN 'added' THEN format(
                    'MeSH {} added {}, which took {} articles', cause_release, edited, cause_articles
                )
                WHEN 'removed' THEN format(
                    'MeSH {} removed {}, which gave up {} articles', cause_release, edited, -cause_articles
                )
                WHEN 'moved' THEN format('MeSH {} moved {} in the tree', cause_release, edited)
                ELSE format('MeSH {} edited the {} for {}', cause_release, replace(cause_change, '_', ' '), edited)
            END,
            in_text
        )
        WHEN 'indexing' THEN concat(
            'the heading moved and the text did not follow', ': ' || in_text,
            CASE WHEN has_mesh IS NOT true THEN '; load those years'' MeSH releases to rule out a vocabulary change' END
        )
        WHEN 'literature' THEN concat('the text moved with the heading', ': ' || in_text)
        WHEN 'undecided' THEN concat('the texts say too little to tell indexing from literature', ': ' || in_text)
    END AS evidence
FROM worded;
