terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

variable "zone_id" {}

resource "aws_acm_certificate" "site" {
  domain_name               = "example.com"
  subject_alternative_names = ["*.example.com", "shop.example.com"]
  validation_method         = "DNS"
  lifecycle {
    create_before_destroy = true
  }
}

locals {
  options = tolist(aws_acm_certificate.site.domain_validation_options)
}

resource "aws_route53_record" "validation" {
  count = 3

  zone_id         = var.zone_id
  name            = local.options[count.index].resource_record_name
  type            = local.options[count.index].resource_record_type
  ttl             = 300
  records         = [local.options[count.index].resource_record_value]
  allow_overwrite = true
}
