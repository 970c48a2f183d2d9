# Apply once with a few seconds, and the replacement gets the full hour.
variable "ttl" {
  type    = number
  default = 3600
}
