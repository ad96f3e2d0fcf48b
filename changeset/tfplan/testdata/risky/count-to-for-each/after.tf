resource "aws_route53_record" "host" {
  for_each = toset(["www", "api"])

  zone_id = "Z0000000EXAMPLE"
  name    = each.key
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
