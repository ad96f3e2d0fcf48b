resource "aws_route53_record" "origin" {
  zone_id = "Z0000000EXAMPLE"
  name    = "blue"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  alias {
    name                   = aws_route53_record.origin.fqdn
    zone_id                = "Z0000000EXAMPLE"
    evaluate_target_health = false
  }
}
