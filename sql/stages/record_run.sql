DELETE FROM runs WHERE stage = $stage AND subject = $subject;
INSERT INTO runs VALUES ($stage, $subject, $inputs, $options, make_timestamp(epoch_us(now())));
