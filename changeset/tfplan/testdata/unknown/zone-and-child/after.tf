resource "aws_route53_zone" "all" {
  for_each = toset(["example.net", "lab.example.net"])
  name     = each.key
}

locals {
  zone_ids = { for name, zone in aws_route53_zone.all : name => zone.zone_id }
}

resource "aws_route53_record" "lab" {
  zone_id = local.zone_ids["example.net"]
  name    = "lab.example.net"
  type    = "NS"
  ttl     = 300
  records = aws_route53_zone.all["lab.example.net"].name_servers
}
