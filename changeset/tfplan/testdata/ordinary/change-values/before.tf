resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "note" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "TXT"
  ttl     = 300
  records = ["one"]
}

resource "aws_route53_record" "api" {
  zone_id = "Z0000000EXAMPLE"
  name    = "api"
  type    = "CNAME"
  ttl     = 300
  records = ["a.example.net"]
}
