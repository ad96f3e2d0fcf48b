resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  ttl     = 60
  records = ["192.0.2.2"]
}

resource "aws_route53_record" "note" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "TXT"
  ttl     = 0
  records = ["two"]
}

resource "aws_route53_record" "api" {
  zone_id = "Z0000000EXAMPLE"
  name    = "api"
  type    = "CNAME"
  ttl     = 300
  records = ["b.example.net"]
}
