terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "name" {}
variable "records" {}

resource "aws_route53_zone" "this" {
  count = 1
  name  = var.name
}

locals {
  zone_id   = aws_route53_zone.this[0].zone_id
  zone_name = aws_route53_zone.this[0].name
}

resource "aws_route53_record" "this" {
  for_each = var.records

  zone_id = local.zone_id
  name    = each.key == "@" ? local.zone_name : "${each.key}.${local.zone_name}"
  type    = each.value.type
  ttl     = 300
  records = each.value.records
}

output "name_servers" {
  value = aws_route53_zone.this[0].name_servers
}
