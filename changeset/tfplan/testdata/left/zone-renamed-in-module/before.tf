resource "aws_route53_zone" "lab" {
  name          = "lab.example.com"
  force_destroy = true
}

resource "aws_route53_record" "www" {
  zone_id = aws_route53_zone.lab.zone_id
  name    = "www.lab.example.com"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_record" "byhand" {
  zone_id = aws_route53_zone.lab.zone_id
  name    = "byhand"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
