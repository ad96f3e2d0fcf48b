resource "terraform_data" "certificate" {
  input = { name = "_2e.example.com.", type = "CNAME", value = "_2e.acm-validations.aws." }
}

resource "aws_route53_record" "validation" {
  for_each = toset(["example.com", "*.example.com"])

  zone_id         = "Z0000000EXAMPLE"
  name            = terraform_data.certificate.output.name
  type            = terraform_data.certificate.output.type
  ttl             = 300
  records         = [terraform_data.certificate.output.value]
  allow_overwrite = true
}
