-- Where files describe one UI in one release twice, keeps the record from the richest format.
CREATE OR REPLACE TEMP VIEW file_ranks AS
SELECT
    file_id,
    row_number() OVER (ORDER BY format = 'name-ui', format = 'mesh-ascii', records DESC, digest) AS rank
FROM stored_files;

DELETE FROM release_descriptors WHERE rowid IN (
    SELECT stored.rowid FROM release_descriptors AS stored JOIN file_ranks USING (file_id)
    WHERE release = $release
    QUALIFY row_number() OVER (PARTITION BY ui ORDER BY rank, stored.rowid DESC) > 1
);

DELETE FROM release_supplements WHERE rowid IN (
    SELECT stored.rowid FROM release_supplements AS stored JOIN file_ranks USING (file_id)
    WHERE release = $release
    QUALIFY row_number() OVER (PARTITION BY ui ORDER BY rank, stored.rowid DESC) > 1
);
