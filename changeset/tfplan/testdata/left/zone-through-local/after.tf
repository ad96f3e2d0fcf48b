resource "terraform_data" "settings" {
  input = { zone_id = "Z0000000EXAMPLE", version = 2 }
}

locals {
  zone_id = terraform_data.settings.output.zone_id
}

resource "aws_route53_record" "new" {
  zone_id = local.zone_id
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}

resource "aws_route53_zone" "other" {
  name = "example.net"
}

resource "aws_route53_record" "other" {
  zone_id = aws_route53_zone.other.zone_id
  name    = "api"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
