resource "aws_route53_record" "ns" {
  zone_id         = "Z0000000EXAMPLE"
  name            = ""
  type            = "NS"
  ttl             = 3600
  records         = ["ns1.example.net.", "ns2.example.net."]
  allow_overwrite = true
}
