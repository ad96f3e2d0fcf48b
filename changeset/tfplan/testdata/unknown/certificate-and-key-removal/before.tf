resource "aws_route53_record" "key" {
  zone_id = "Z0000000EXAMPLE"
  name    = "s1._domainkey"
  type    = "CNAME"
  ttl     = 300
  records = ["key.example.net"]
}

resource "aws_route53_record" "dmarc" {
  zone_id = "Z0000000EXAMPLE"
  name    = "_dmarc"
  type    = "TXT"
  ttl     = 300
  records = ["v=DMARC1; p=none"]
}
