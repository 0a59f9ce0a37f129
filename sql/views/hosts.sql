-- One row per descriptor, host and field that names it. host_lines also has the lines that name no host.
-- field: 'previous_indexing' or 'public_note'.
CREATE VIEW hosts AS
SELECT DISTINCT descriptor, ui, host, host_ui, field FROM host_lines WHERE outcome = 'host' ORDER BY descriptor, host, field;
