resource "terraform_data" "release" {
  input = 2
}

resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  ttl     = 300
  records = ["192.0.2.1"]
}
