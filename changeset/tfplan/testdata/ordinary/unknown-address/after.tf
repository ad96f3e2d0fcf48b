resource "terraform_data" "server" {
  input = "192.0.2.2"
}

resource "aws_route53_record" "www" {
  zone_id = "Z0000000EXAMPLE"
  name    = "www"
  type    = "A"
  ttl     = 300
  records = [terraform_data.server.output]
}

resource "aws_route53_record" "api" {
  zone_id = "Z0000000EXAMPLE"
  name    = "api"
  type    = "A"
  ttl     = 300
  records = [terraform_data.server.output]
}
