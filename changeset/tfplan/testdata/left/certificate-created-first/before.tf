resource "terraform_data" "certificate" {
  input            = { name = "_1.example.com.", value = "_2.acm-validations.aws." }
  triggers_replace = 1
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_route53_record" "validation" {
  zone_id         = "Z0000000EXAMPLE"
  name            = terraform_data.certificate.output.name
  type            = "CNAME"
  ttl             = 300
  records         = [terraform_data.certificate.output.value]
  allow_overwrite = true
  lifecycle {
    create_before_destroy = true
  }
}
