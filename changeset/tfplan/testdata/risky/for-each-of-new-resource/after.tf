resource "aws_route53_record" "new" {
  zone_id = "Z0000000EXAMPLE"
  name    = "Shop"
  type    = "CNAME"
  ttl     = 300
  records = ["shop.example.net"]
}

resource "terraform_data" "certificate" {
  input = ["shop"]
}

resource "aws_route53_record" "validation" {
  for_each = toset(terraform_data.certificate.input)

  zone_id = "Z0000000EXAMPLE"
  name    = "_1.${each.key}x"
  type    = "CNAME"
  ttl     = 300
  records = ["_2.acm-validations.aws."]
}
