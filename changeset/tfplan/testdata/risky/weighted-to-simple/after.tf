resource "aws_route53_record" "blue" {
  zone_id = "Z0000000EXAMPLE"
  name    = "shop"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "other" {
  zone_id = "Z0000000EXAMPLE"
  name    = "other"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.4"]
}
