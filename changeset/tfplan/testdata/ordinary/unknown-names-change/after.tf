resource "terraform_data" "certificate" {
  input            = { for key in ["a", "c"] : key => { name = "_1.${key}.example.com.", type = "CNAME", value = "_2.acm-validations.aws." } }
  triggers_replace = 2
  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_route53_record" "validation" {
  for_each = toset(["a", "c"])

  zone_id         = "Z0000000EXAMPLE"
  name            = terraform_data.certificate.output[each.key].name
  type            = terraform_data.certificate.output[each.key].type
  ttl             = 300
  records         = [terraform_data.certificate.output[each.key].value]
  allow_overwrite = true
}
