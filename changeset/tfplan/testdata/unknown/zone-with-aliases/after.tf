resource "aws_route53_zone" "lab" {
  name = "lab.example.com"
}

resource "aws_lb" "web" {
  name    = "web"
  subnets = ["subnet-0a", "subnet-0b"]
}

resource "aws_route53_record" "apex" {
  zone_id = aws_route53_zone.lab.zone_id
  name    = "lab.example.com"
  type    = "A"
  alias {
    name                   = aws_lb.web.dns_name
    zone_id                = aws_lb.web.zone_id
    evaluate_target_health = false
  }
}

resource "aws_route53_record" "www" {
  zone_id = aws_route53_zone.lab.zone_id
  name    = "www"
  type    = "A"
  alias {
    name                   = aws_route53_record.apex.fqdn
    zone_id                = aws_route53_zone.lab.zone_id
    evaluate_target_health = false
  }
}

resource "aws_route53_record" "ns" {
  zone_id         = aws_route53_zone.lab.zone_id
  name            = "lab.example.com"
  type            = "NS"
  ttl             = 300
  records         = aws_route53_zone.lab.name_servers
  allow_overwrite = true
}
