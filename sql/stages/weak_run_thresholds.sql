FROM weak_thresholds
SEMI JOIN (FROM current_weak_targets WHERE list_contains($subjects::VARCHAR[], subject))
    USING (method, encoder, old_year, new_year, snapshot, ui)
ORDER BY method, labels DESC, descriptor;
