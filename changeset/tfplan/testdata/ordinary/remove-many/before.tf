resource "aws_route53_record" "host" {
  count = 10

  zone_id = "Z0000000EXAMPLE"
  name    = "host${count.index}"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
