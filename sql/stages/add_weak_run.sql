INSERT INTO weak_runs
SELECT
    $subject, $stage, coalesce(max(serial), 0) + 1, $method, $encoder, $identity, $old_year, $new_year,
    $snapshot, $test_snapshot, $requested::VARCHAR[]
FROM weak_runs;

INSERT INTO weak_targets BY NAME SELECT $subject AS subject, * FROM outcomes;
