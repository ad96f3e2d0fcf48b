resource "terraform_data" "certificate" {
  input = { name = "_1f.example.com.", type = "CNAME", value = "_1f.acm-validations.aws." }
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
