resource "aws_route53_record" "com2" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "org2" {
  zone_id = "Z0000001EXAMPLE"
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.2"]
}
