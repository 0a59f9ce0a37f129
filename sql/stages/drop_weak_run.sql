DELETE FROM weak_counts WHERE subject = $subject;
DELETE FROM scored_candidates WHERE subject = $subject;
DELETE FROM weak_targets WHERE subject = $subject;
DELETE FROM weak_runs WHERE subject = $subject;
DELETE FROM runs WHERE subject = $subject AND stage LIKE 'weak %';
