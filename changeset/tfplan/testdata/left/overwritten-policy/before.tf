resource "aws_route53_record" "spf" {
  zone_id = "Z0000000EXAMPLE"
  name    = "example.com"
  type    = "TXT"
  ttl     = 300
  records = ["v=spf1 mx -all"]
}
