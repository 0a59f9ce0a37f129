-- One row per descriptor and older descriptor whose articles are its candidates: its hosts, or else its tree parents.
CREATE VIEW candidate_sources AS
WITH hosted AS MATERIALIZED (SELECT DISTINCT ui, host AS source, host_ui AS source_ui FROM hosts)
SELECT ui, source, source_ui, 'host' AS via FROM hosted
UNION ALL
SELECT ui, parent, parent_ui, 'parent'
FROM descriptor_parents
ANTI JOIN hosted USING (ui)
QUALIFY release = min(release) OVER (PARTITION BY ui);
