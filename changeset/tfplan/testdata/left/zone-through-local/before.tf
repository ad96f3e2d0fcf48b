resource "terraform_data" "settings" {
  input = { zone_id = "Z0000000EXAMPLE", version = 1 }
}

locals {
  zone_id = terraform_data.settings.output.zone_id
}

resource "aws_route53_record" "old" {
  zone_id = local.zone_id
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
