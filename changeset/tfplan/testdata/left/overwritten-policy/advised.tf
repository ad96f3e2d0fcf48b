resource "aws_route53_record" "proof" {
  zone_id         = "Z0000000EXAMPLE"
  name            = "example.com"
  type            = "TXT"
  ttl             = 300
  records         = ["proof=1", "v=spf1 mx -all"]
  allow_overwrite = true
}
