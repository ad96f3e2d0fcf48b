resource "aws_route53_record" "apex" {
  zone_id = "Z0000000EXAMPLE"
  name    = ""
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "relative" {
  zone_id = "Z0000000EXAMPLE"
  name    = "Shop"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.2"]
}

resource "aws_route53_record" "absolute" {
  zone_id = "Z0000000EXAMPLE"
  name    = "mail.example.com."
  type    = "A"
  ttl     = 300
  records = ["192.0.2.3"]
}

resource "aws_route53_record" "wildcard" {
  zone_id = "Z0000000EXAMPLE"
  name    = "*.dev"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.4"]
}

resource "aws_route53_record" "mx" {
  zone_id = "Z0000000EXAMPLE"
  name    = "example.com"
  type    = "MX"
  ttl     = 300
  records = ["10 mail.example.com"]
}

resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "CNAME"
  ttl     = 300
  records = ["shop.example.com"]
}
