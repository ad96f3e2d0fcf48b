terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "zone_name" {}
variable "records" {}

data "aws_route53_zone" "this" {
  name = var.zone_name
}

resource "aws_route53_record" "this" {
  for_each = var.records

  zone_id = data.aws_route53_zone.this.zone_id
  name    = "${each.key}.${data.aws_route53_zone.this.name}"
  type    = each.value.type
  ttl     = 300
  records = each.value.records
}
