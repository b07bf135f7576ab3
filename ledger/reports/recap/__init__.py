"""What a group reads before next week. Every line is put together from the record, by rule."""
