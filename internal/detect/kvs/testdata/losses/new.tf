
resource "aws_cloudfrontkeyvaluestore_key" "differs" {
  key_value_store_arn = aws_cloudfront_key_value_store.shared.arn
  key                 = "/a b/é"
  value               = "MARKER-planned"
}

resource "aws_cloudfrontkeyvaluestore_key" "same" {
  key_value_store_arn = aws_cloudfront_key_value_store.shared.arn
  key                 = "same"
  value               = "1"
}

resource "aws_cloudfrontkeyvaluestore_key" "fresh" {
  key_value_store_arn = aws_cloudfront_key_value_store.shared.arn
  key                 = "fresh"
  value               = "1"
}

resource "aws_cloudfrontkeyvaluestore_keys_exclusive" "all" {
  key_value_store_arn = aws_cloudfront_key_value_store.listed.arn
  resource_key_value_pair {
    key   = "kept"
    value = "1"
  }
}
