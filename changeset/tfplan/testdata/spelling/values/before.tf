resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "CNAME"
  ttl     = 300
  records = ["a.example.net"]
}

resource "aws_route53_record" "six" {
  zone_id = "Z0000000EXAMPLE"
  name    = "six"
  type    = "AAAA"
  ttl     = 300
  records = ["2001:db8::1"]
}
