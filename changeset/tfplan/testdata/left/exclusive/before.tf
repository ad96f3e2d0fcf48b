resource "aws_route53_record" "mail" {
  zone_id = "Z0000000EXAMPLE"
  name    = "example.com"
  type    = "MX"
  ttl     = 300
  records = ["10 mx.example.net."]
}

resource "aws_route53_record" "api" {
  zone_id = "Z0000000EXAMPLE"
  name    = "api"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
