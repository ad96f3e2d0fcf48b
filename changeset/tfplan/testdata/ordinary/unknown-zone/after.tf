resource "aws_route53_zone" "lab" {
  name = "lab.example.com"
}

resource "aws_route53_record" "lab" {
  zone_id = "Z0000000EXAMPLE"
  name    = "lab"
  type    = "NS"
  ttl     = 300
  records = aws_route53_zone.lab.name_servers
}

resource "aws_route53_record" "www" {
  zone_id = aws_route53_zone.lab.zone_id
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
