resource "aws_route53_record" "old" {
  zone_id = "Z0000000EXAMPLE"
  name    = "old"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
